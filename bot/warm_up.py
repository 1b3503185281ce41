"""Work done at start-up, so that the first commands are as quick as later ones."""

from bot.actions import play
from bot.plots.chart import Animation, Chart
from bot.views.animation import training_animation
from bot.views.model import model_picture
from engine import catalogue
from engine.recipe import Recipe
from engine.session import Session

# A first lesson's pictures: the plane, and the surface with its slope facing each way.
OPENING = ["/train 1", "/surface", "/weights 3 3", "/weights 3 -3", "/weights -3 1"]


def load_built_in_data() -> None:
    for name in catalogue.CATALOGUE:
        catalogue.load(catalogue.starting_recipe(name, Recipe.noise, Recipe.seed))
    play(Session.new(), "/dataset hours", "/fit")  # which imports what a fit's tests need


def first_pictures() -> list[Chart | Animation]:
    session = Session.new()
    pictures = [model_picture(session), training_animation(session, session.descent(1))]
    for line in OPENING:
        before, session = session, play(session, line)
        pictures.append(model_picture(session, before))
    return [picture.chart for picture in pictures]
