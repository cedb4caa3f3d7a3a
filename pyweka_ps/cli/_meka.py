import click
@click.group()
def meka(): pass
