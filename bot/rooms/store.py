"""The parts of the store that every cog shares. A cog's own queries are in its folder."""

from bot.rooms.database import Database
from bot.rooms.datasets import Datasets
from bot.rooms.erasure import Erasure
from bot.rooms.library import Library
from bot.rooms.revisions import Revisions
from bot.rooms.seats import Seats


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.datasets = Datasets(database)
        self.library = Library(database, self.datasets)
        self.seats = Seats(database)
        self.revisions = Revisions(database, self.datasets)
        self.erasure = Erasure(database, self.datasets, self.revisions)
