"""`apply` carries out a plan: all of it, or none."""

from memport.app.plan import Plan
from memport.disk.journal import FileChanged, Journal
from memport.errors import PlanChangedError

_ATTEMPTS = 5


def apply(plan: Plan, *, replan: bool = True) -> Plan:
    """Carry out a plan, and return the plan that was carried out.

    If a file has changed since the plan was made, the plan is made again, so that edit is kept.
    Give `replan=False` for a plan that a person has approved. A new plan that would write
    anything else then raises `PlanChangedError`, which holds it for them to see.

    Raises `WriteError` if a file cannot be written.
    """
    journal, approved = Journal(plan.machine.state_folder), plan
    is_current = plan.generation == journal.generation() and not journal.is_interrupted()
    if is_current and not (plan.changes or plan.state_changes or plan.purges):
        return plan
    with journal.locked():
        journal.recover()
        for attempt in range(1, _ATTEMPTS + 1):
            if plan.plan_again and (attempt > 1 or plan.generation != journal.generation()):
                plan = plan.plan_again()
                if not replan and _effect(plan) != _effect(approved):
                    raise PlanChangedError(plan)
            try:
                journal.write_untracked(plan.state_changes)
                if plan.changes:
                    project = plan.machine.project_root(plan.machine.working_folder)
                    journal.write(plan.changes, plan.title, str(project))
                break
            except FileChanged:
                if attempt == _ATTEMPTS:
                    raise
        if plan.purges:
            journal.purge(plan.purges)
    return plan


def _effect(plan: Plan) -> object:
    """Return all that a person approves when they approve a plan."""
    files = {change.path: (change.before, change.after) for change in plan.memory_changes}
    return files, plan.outputs
