"""Tables, charts, sentences and pages made from a Timeline. No rules and no widgets."""
