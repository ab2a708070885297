// A move being put together, one click at a time, out of the offers that the server sent.

import { phrase, signed, unique } from "./dom.js";

const paying = (cost) => phrase("pay {cost}", { cost });

export class Choosing {
  constructor(offers, picked = [], action = null) {
    this.offers = offers;
    this.picked = picked;
    const depth = picked.length;
    const fitting = offers.filter((offer) => picked.every((id, n) => offer.picks[n]?.id === id));
    // Offers that need nothing more, and the actions of those that do.
    this.ready = fitting.filter((offer) => offer.picks.length === depth);
    this.unfinished = fitting.filter((offer) => offer.picks.length > depth);
    this.actions = unique(this.unfinished.map((offer) => offer.action));
    this.action = this.actions.includes(action) ? action : depth ? this.actions[0] : null;
    // For each thing that can be picked next, the offers that it leads to.
    const open = this.unfinished.filter((offer) => [null, offer.action].includes(this.action));
    this.next = new Map();
    for (const offer of open) {
      const pick = offer.picks[depth];
      if (!this.next.has(pick.id)) this.next.set(pick.id, { pick, offers: [] });
      this.next.get(pick.id).offers.push(offer);
    }
    this.firsts = new Set(offers.map((offer) => offer.picks[0]?.id));
  }

  // The offers whose outcomes are on show once something is picked.
  inSight(turns) {
    if (!this.picked.length) return [];
    const next = [...this.next.values()].filter(({ pick }) => !pick.zone || pick.turns === turns);
    return [...this.ready, ...next.flatMap(({ offers }) => offers)];
  }

  // The move that picking this would make. A first pick never moves: it may be only a look.
  completedBy(id) {
    const offers = this.next.get(id)?.offers ?? [];
    const isLast = offers.every((offer) => offer.picks.length === this.picked.length + 1);
    return this.picked.length && isLast ? offers[0] : undefined;
  }

  picking(id) {
    if (this.next.has(id)) return new Choosing(this.offers, [...this.picked, id], this.action);
    const isAnother = this.firsts.has(id) && id !== this.picked[0];
    return new Choosing(this.offers, isAnother ? [id] : []);
  }

  doing(action) {
    return new Choosing(this.offers, this.picked, action);
  }

  // Everything picked for this offer but the last click.
  leadingTo(offer) {
    const ids = offer.picks.map((pick) => pick.id);
    return new Choosing(this.offers, ids.length > 1 ? ids.slice(0, -1) : ids, offer.action);
  }
}

export const costText = ({ costs }) => costs.map(([track, n]) => `${n} ${track}`).join(", ");

// A bare choice is not thought of as having a price.
export const noCost = (action) => action !== "choose" && phrase("free");

const gainLines = ({ gains, remark }) =>
  [...gains.map(([track, n]) => `${signed(n)} ${track}`), remark].filter(Boolean);

export function outcomeText(outcome) {
  if (!outcome) return "…";
  const cost = costText(outcome);
  return [cost && paying(cost), ...gainLines(outcome)].filter(Boolean).join(", ");
}

// The outcomes that the server has sent so far.
export const known = (offers) => offers.map((offer) => offer.outcome).filter(Boolean);

// What some offers have in common: all of the outcome if they agree, else only the cost.
export function commonText(offers) {
  const outcomes = known(offers);
  if (!outcomes.length) return "…";
  const [first, ...others] = unique(outcomes.map(outcomeText));
  if (!others.length && outcomes.length === offers.length) return first;
  if (outcomes.some(({ remark }) => remark === "no preview")) return "no preview";
  const costs = unique(outcomes.map(costText));
  return costs.length > 1 ? phrase("cost varies") : costs[0] && paying(costs[0]);
}
