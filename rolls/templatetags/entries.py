from django import template

from rolls.drawing import awaits_marginal, draw
from rolls.storytelling import story_of

register = template.Library()
register.simple_tag(draw)
register.filter("story", story_of)
register.filter(awaits_marginal)
