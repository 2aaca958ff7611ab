from kg_coref.cli import main

main()
