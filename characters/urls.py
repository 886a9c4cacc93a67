"""The sheet's page, the builder and the closing dialog are in `rolls.routes.sheets`."""

from django.urls import path

from characters.views import (
    builder,
    gear,
    house_rules,
    missions,
    portraits,
    powers,
    purchases,
    record,
    sheets,
    traits,
)

app_name = "characters"

_SHEETS = "c/<uuid:campaign_id>/sheets/"
_SHEET = _SHEETS + "<uuid:character_id>/"
_MISSIONS = "c/<uuid:campaign_id>/missions/"
_PURCHASE = "c/<uuid:campaign_id>/purchases/<uuid:purchase_id>/"
_HOUSE = "c/<uuid:campaign_id>/house-rules/"
_ARMOURY = "c/<uuid:campaign_id>/armoury/"
_GEAR = "c/<uuid:campaign_id>/gear/<uuid:character_id>/"

urlpatterns = [
    path(_SHEETS, sheets.sheet_list, name="list"),
    path(_SHEETS + "mine/", sheets.mine, name="mine"),
    path(_SHEETS + "new/", builder.new, name="new"),
    path(_SHEET + "edits/seen/", sheets.edits_seen, name="edits_seen"),
    path(_SHEET + "portrait/", portraits.portrait, name="portrait"),
    path(_SHEET + "review/", sheets.answer, name="review"),
    path(_SHEET + "take-back/", sheets.take_back, name="take_back"),
    path(_SHEET + "discard/", sheets.discard, name="discard"),
    path(_SHEET + "hand-over/", sheets.hand_over, name="hand_over"),
    path(_SHEET + "join/", missions.join, name="join_mission"),
    path(_SHEET + "record/", record.record, name="record"),
    path(_SHEET + "record/after/<uuid:mission_id>/", record.record, name="record_after"),
    path(_SHEET + "record/<uuid:entry_id>/undo/", record.undo, name="undo"),
    path(_SHEET + "correct/", record.correct, name="correct"),
    path(_SHEET + "traits/", traits.add, name="add_trait"),
    path(_SHEET + "powers/", powers.choose, name="powers"),
    path(_SHEET + "death/", record.death, name="death"),
    path(_ARMOURY, gear.armoury_page, name="armoury"),
    path(_ARMOURY + "new/", gear.stock, name="new_stock"),
    path(_ARMOURY + "<uuid:item_id>/", gear.stock, name="edit_stock"),
    path(_ARMOURY + "<uuid:item_id>/remove/", gear.unstock, name="unstock"),
    path(_ARMOURY + "<uuid:item_id>/hand-out/", gear.hand_out, name="hand_out"),
    path(_GEAR + "new/", gear.new_item, name="new_item"),
    path(_GEAR + "<uuid:item_id>/", gear.item, name="item"),
    path(_MISSIONS, missions.missions, name="missions"),
    path(_MISSIONS + "prepare/", missions.write, name="prepare_mission"),
    path(_MISSIONS + "start/", missions.start, name="start_mission"),
    path(_MISSIONS + "<uuid:mission_id>/edit/", missions.write, name="edit_mission"),
    path(_PURCHASE + "approve/", purchases.approve, name="approve_purchase"),
    path(_PURCHASE + "return/", purchases.send_back, name="return_purchase"),
    path(_PURCHASE + "withdraw/", purchases.withdraw, name="withdraw_purchase"),
    path(_HOUSE, house_rules.overview, name="house_rules"),
    path(_HOUSE + "points/", house_rules.points, name="set_points"),
    path(_HOUSE + "borrowing/", house_rules.borrowing, name="set_borrowing"),
    path(_HOUSE + "groups/", house_rules.groups, name="move_skills"),
    path(_HOUSE + "skills/add/", house_rules.add_skill, name="add_skill"),
    path(_HOUSE + "skills/change/", house_rules.change_skill, name="change_skill"),
]
