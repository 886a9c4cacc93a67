"""For the secrecy comparison: a notebook with and without the GM's own pages."""

from campaigns.notebook import pages
from tests.campaigns.notebook.test_pages import rewritten, written


def a_notebook_with_and_without_the_gms_pages(stage):
    cast, gm = stage.cast, stage.cast.gm
    written(cast.ana, "The mill")
    baker = written(gm, text=stage.either("A baker.", "The sniper's wife."), is_shown=False)
    stage.glance()

    if stage.variant:
        rewritten(gm, baker, "A baker.")
        plan = written(gm, "The ambush", "A sniper waits.", is_shown=False)
        pages.set_removed(by=gm, page_id=plan.id, is_removed=True)
        written(gm, "The sniper", "He plans an ambush.", is_shown=False)
    stage.glance()

    pages.set_shown(by=gm, page_id=baker.id, is_shown=True)
    rewritten(cast.bia, baker, "A baker, and a friend.")
    stage.crawl(only="notebook|history:(log|export)")
