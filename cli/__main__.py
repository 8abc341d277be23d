from cli.main import onereel

onereel(prog_name="onereel")
