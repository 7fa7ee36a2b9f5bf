"""Selection rules: a file each. To add one, see docs/architecture.md."""

from mcts.engine.rules.even import EVEN
from mcts.engine.rules.gumbel import GUMBEL
from mcts.engine.rules.puct import PUCT
from mcts.engine.rules.ucb import UCB
from mcts.engine.rules.ucb1_tuned import UCB1_TUNED

RULES = {rule.name: rule for rule in (UCB, PUCT, EVEN, UCB1_TUNED, GUMBEL)}
