import subprocess
import sys

# As `tether api` does, it opens the database before it imports the routes.
READ_A_TURN = """
import asyncio, sys
from tether.services import open_database

async def main():
    async with open_database(sys.argv[1], 1) as db, db.system() as tx:
        from models.tables.turns import Turn
        print((await tx.one(Turn, "select 7 as number")).number)

asyncio.run(main())
"""


def test_a_process_can_read_a_kind_of_row_that_it_has_never_written(postgres):
    command = [sys.executable, "-c", READ_A_TURN, postgres.url]

    assert subprocess.check_output(command, text=True) == "7\n"
