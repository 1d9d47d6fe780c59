"""Reading and writing: the notation, scenario files, spreadsheets and the campaign folder."""
