"""Decides for each function whether it is solved apart, written out in its caller, or called."""

import ast
from abc import ABC, abstractmethod
from functools import cached_property

from ludometry.rules.compiler.context import Context
from ludometry.rules.compiler.effects import CHANCE, CHANGE, CHOICE, SHUFFLE, STOPPING, TELLING
from ludometry.rules.compiler.forgetting import forgetful
from ludometry.rules.compiler.ir import Procedure
from ludometry.rules.compiler.lazy_pools import with_lazy_pools
from ludometry.rules.compiler.outlining import has_counter, outlined
from ludometry.rules.language.definitions import Definition
from ludometry.rules.language.trees import COMPREHENSIONS
from ludometry.rules.values.records import Function


class ShortCuts(Context, ABC):
    @abstractmethod
    def procedure(self, definition: Definition) -> Procedure: ...

    @abstractmethod
    def advancer(self, definition: Definition) -> Function: ...

    def _takes_short_cuts(self) -> bool:
        return self.rules.is_set_up and not (self.plan.samples or self.plan.is_plain)

    @cached_property
    def _may_solve_apart(self) -> bool:
        """With secrets, what a player has seen of each roll matters."""
        is_watched = self.rules.has_secrets or self.setting("hushes") or self.setting("remembers")
        return self._takes_short_cuts() and not is_watched

    def is_solved_apart(self, definition: Definition) -> bool:
        """Whether a call is one roll, with the distribution of its result."""
        if definition in self.apart or definition.module.is_library or not self._may_solve_apart:
            return definition in self.apart
        effects, own = self.effects.of(definition), (definition, *self.effects.reached(definition))
        if CHANCE not in effects or effects & {CHOICE, SHUFFLE, TELLING} or self.plan.has_lazy_pools:
            return False
        may_change_caller = CHANGE in effects and (definition.parameters or definition.takes_itself)
        is_alone = not may_change_caller and self.effects.globals_of(definition).isdisjoint(self.shared)
        is_once = self.effects.mentions(definition, self.rules.game) == 1 and self._is_in_tail(definition)
        is_once |= definition in self.played_first
        is_endless = any(has_counter(self._forgetful(each).node.body) for each in own)
        is_endless |= self.touches_lifted(definition)
        return is_alone and not is_once and not is_endless and definition.name not in self.plan.inlined

    def _is_in_tail(self, definition: Definition) -> bool:
        """Whether the game does little but call it, so that it is the game."""
        own = self.rules.game.own_nodes
        is_named = any(isinstance(each, ast.Name) and each.id == definition.name for each in own)
        return is_named and not any(isinstance(each, (ast.For, ast.While, *COMPREHENSIONS)) for each in own)

    def gains_by_inlining(self, definition: Definition) -> bool:
        """Only within one procedure can a counter be followed to the result."""
        if self.touches_lifted(definition):
            return definition not in self.effects.reached(self._forgetful(definition))
        if not self.rules.is_set_up or self.plan.samples or not self.effects.of(definition) & STOPPING:
            return False
        if definition in (reached := self.effects.reached(own := self._forgetful(definition))):
            return False
        if any(
            has_counter(self._forgetful(each).node.body) for each in reached if not each.module.is_library
        ):
            return True
        has_loop = any(isinstance(each, ast.For | ast.While) for each in own.own_nodes)
        return has_loop or self.effects.mentions(definition, self.rules.game) == 1

    def needs_callers(self, definition: Definition) -> bool:
        return (self.seats_strategies or bool(self.plan.kept)) and CHOICE in self.effects.of(definition)

    def _forgetful(self, definition: Definition) -> Definition:
        if definition not in self._forgetting:
            has_choices = CHOICE in self.effects.of(self.rules.game)
            is_wanted = not has_choices or (self.plan.forgets_order and not self.seats_strategies)
            may_forget = is_wanted and self.plan.forgets and self._may_solve_apart
            is_own = not (definition.module.is_library or definition in self.apart)
            self._forgetting[definition] = (
                forgetful(definition, self) if may_forget and is_own else definition
            )
        return self._forgetting[definition]

    def forgets_in(self, definition: Definition) -> bool:
        return self._forgetful(definition) is not definition

    def prepared(self, definition: Definition) -> Definition:
        """A function as this plan has it written."""
        if definition.module.is_library or not self._may_solve_apart or definition in self.apart:
            return definition
        if definition not in self._prepared:
            node = (own := self._forgetful(definition)).node
            if self.plan.has_lazy_pools:
                node = with_lazy_pools(node)
            elif CHANCE in self.effects.of(definition):
                node = outlined(definition, own, self)
            self._prepared[definition] = definition if node is definition.node else definition.rewritten(node)
        return self._prepared[definition]
