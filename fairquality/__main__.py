from fairquality.cli import main

main()
