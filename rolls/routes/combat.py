from django.urls import URLPattern, URLResolver, include, path

from rolls.combat.views import acting, fighters, fights, playing, scene

app_name = "combat"

_fighter = [
    path("", fighters.fighter, name="fighter"),
    path("figures/", fighters.figures, name="figures"),
    path("show/", fighters.show, name="show"),
    path("blind/", fighters.blind, name="blind"),
    path("dying/", fighters.roll_dying, name="roll_dying"),
    path("fate/", fighters.rule_fate, name="rule_fate"),
    path("wake/", fighters.wake, name="wake"),
    path("death/", fighters.confirm_death, name="confirm_death"),
    path("act/", acting.act, name="act"),
    path("play/", playing.play, name="play"),
    path("pool/", playing.change_pool, name="change_pool"),
    path("condition/", playing.set_condition, name="set_condition"),
    path("power/", playing.use_power, name="use_power"),
    path("treat/", playing.treat, name="treat"),
    path("up/", fights.move_up, name="move_up"),
    path("down/", fights.move_down, name="move_down"),
    path("leave/", fights.leave, name="leave"),
]
_attack = [
    path("allow/", acting.allow, name="allow_attack"),
    path("withdraw/", acting.withdraw, name="withdraw_attack"),
    path("damage/", acting.deal_damage, name="deal_damage"),
    path("waive/", acting.waive_damage, name="waive_damage"),
]
_prop = [
    path("", scene.edit_prop, name="edit_prop"),
    path("hide/", scene.hide_prop, name="hide_prop"),
    path("remove/", scene.remove_prop, name="remove_prop"),
    path("strike/", scene.strike, name="strike"),
    path("reckoning/", scene.reckoning, name="reckoning"),
]
_campaign: list[URLPattern | URLResolver] = [
    path("fight/initiative/", fights.initiative, name="initiative"),
    path("fight/turn/", fights.next_turn, name="next_turn"),
    path("fight/back/", fights.previous_turn, name="previous_turn"),
    path("fight/end/", fights.end, name="end"),
    path("fight/attack/", fights.attack, name="attack"),
    path("fight/terms/", acting.terms, name="terms"),
    path("fight/attacks/<uuid:attack_id>/", include(_attack)),
    path("fight/hits/<uuid:hit_id>/dismiss/", fights.dismiss_hit, name="dismiss_hit"),
    path("fighters/<uuid:character_id>/", include(_fighter)),
    path("scene/visibility/", scene.condition, name="condition"),
    path("scene/rest/", playing.rest, name="rest"),
    path("scene/time/", scene.time, name="time"),
    path("scene/objects/new/", scene.new_prop, name="new_prop"),
    path("scene/objects/<uuid:prop_id>/", include(_prop)),
]

urlpatterns = [path("c/<uuid:campaign_id>/", include(_campaign))]
