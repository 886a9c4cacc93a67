"""A scene's map, and where each one stands on it.

Places are stored in millionths of the map's width and height, so a new scale moves nobody.
"""

from django.db import models
from django.db.models import Q

from campaigns.lib.records import Record
from campaigns.models import Member
from campaigns.pictures.models import Picture
from characters.models import Character
from rolls.combat.models import Prop
from rolls.models import Scene


class Map(Record):
    scene = models.OneToOneField(Scene, models.CASCADE, related_name="map")
    picture = models.ForeignKey(Picture, models.CASCADE, null=True, related_name="+")
    width = models.FloatField(help_text="In metres.")
    height = models.FloatField(help_text="In metres.")
    covers = models.JSONField(default=list, help_text="The left, top, right and bottom of each.")

    def __str__(self) -> str:
        return f"Map of {self.scene_id}"


class Spot(Record):
    """Where a character or an object stands. It is a row of its own, so a move reloads no more."""

    map = models.ForeignKey(Map, models.CASCADE, related_name="spots", db_index=False)
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    prop = models.ForeignKey(Prop, models.CASCADE, null=True, related_name="+")
    x = models.PositiveIntegerField()
    y = models.PositiveIntegerField()

    class Meta:
        constraints = (
            models.CheckConstraint(
                condition=Q(character=None, prop__isnull=False)
                | Q(character__isnull=False, prop=None),
                name="one_thing_on_a_spot",
            ),
            models.UniqueConstraint(fields=["map", "character"], name="on_a_map_once"),
            models.UniqueConstraint(fields=["map", "prop"], name="prop_on_a_map_once"),
        )

    def __str__(self) -> str:
        return f"{self.character_id or self.prop_id} at {self.x}, {self.y}"


class LastLook(Record):
    """The positions that a seat could see when it last looked at a map."""

    map = models.ForeignKey(Map, models.CASCADE, related_name="+", db_index=False)
    seat = models.ForeignKey(Member, models.CASCADE, related_name="+")
    spots = models.JSONField(default=dict, help_text="The x and y of each id.")
    at = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["map", "seat"], name="one_look_a_map"),)

    def __str__(self) -> str:
        return f"{self.seat_id} looked at {self.map_id}"
