"""What must hold throughout a game. A new invariant is a subclass of `Invariant`, listed here."""

from tests.random_games.invariants.archive import TheExportComesBack
from tests.random_games.invariants.awaited import SomebodyHasTheMove
from tests.random_games.invariants.maps import MapsShowOnlyWhatIsInSight
from tests.random_games.invariants.offered import OnlyWhatIsOfferedWorks
from tests.random_games.invariants.pools import PoolsAndConditionsAddUp
from tests.random_games.invariants.pushed import PushedEqualsFresh
from tests.random_games.invariants.secrets import HiddenNpcsStayOutOfTheLog, SecretsLeaveNoTrace
from tests.random_games.invariants.sharing import SharingGivesTheStoryAndNoSecret
from tests.random_games.invariants.sums import GearAddsUp, HitPointsAddUp, PointsAddUp

INVARIANTS = (
    OnlyWhatIsOfferedWorks,
    SecretsLeaveNoTrace,
    HiddenNpcsStayOutOfTheLog,
    SharingGivesTheStoryAndNoSecret,
    MapsShowOnlyWhatIsInSight,
    PushedEqualsFresh,
    SomebodyHasTheMove,
    HitPointsAddUp,
    PoolsAndConditionsAddUp,
    GearAddsUp,
    PointsAddUp,
    TheExportComesBack,
)
