"""The parts of the store, on one database."""

from bot.store.challenges import Challenges
from bot.store.database import Database
from bot.store.datasets import Datasets
from bot.store.drafts import Drafts
from bot.store.erasure import Erasure
from bot.store.questions import Questions
from bot.store.quota import Quota
from bot.store.revisions import Revisions
from bot.store.seats import Seats
from bot.store.uploads import Uploads


class Store:
    def __init__(self, database: Database) -> None:
        self.commit = database.write  # for the statements that the parts' modules build
        self.datasets = Datasets(database)
        self.uploads = Uploads(database, self.datasets)
        self.drafts = Drafts(database)
        self.quota = Quota(database, self.datasets)
        self.seats = Seats(database)
        self.revisions = Revisions(database, self.datasets)
        self.questions = Questions(database, self.datasets)
        self.challenges = Challenges(database, self.datasets)
        self.erasure = Erasure(database, self.datasets, self.revisions)
