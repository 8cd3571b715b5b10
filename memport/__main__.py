from memport.cli import run

run()
