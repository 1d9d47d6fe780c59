from rulescore.cli import main

main()
