from wekabridge.cli.main import run

run()
