"""How Vowpal Wabbit is run in every comparison."""

import vowpalwabbit

RATES = 0.03, 0.1, 0.3, 1.0


def workspace(actions: int, rate: float) -> vowpalwabbit.Workspace:
    """Its namespaces are the player (p), categories and binned numbers (f), and scaled numbers (n)."""
    model = f"--oaa {actions} --probabilities --loss_function logistic -b 20 -q pf -q pn -q ff"
    return vowpalwabbit.Workspace(f"{model} -l {rate} --quiet")
