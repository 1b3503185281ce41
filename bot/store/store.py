"""The parts of the store, on one database."""

from bot.store.challenges import Challenges
from bot.store.database import Database
from bot.store.erasure import Erasure
from bot.store.questions import Questions
from bot.store.revisions import Revisions
from bot.store.seats import Seats
from bot.store.uploads import Uploads


class Store:
    def __init__(self, database: Database) -> None:
        self.commit = database.write  # for the statements that the parts' modules build
        self.uploads = Uploads(database)
        self.seats = Seats(database)
        self.revisions = Revisions(database, self.uploads)
        self.questions = Questions(database, self.uploads)
        self.challenges = Challenges(database, self.uploads)
        self.erasure = Erasure(database, self.uploads, self.revisions)
