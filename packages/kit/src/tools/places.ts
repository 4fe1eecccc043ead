// Where calls go that name no context or namespace. The client keeps the choice, and sends it with every call.
import { z } from 'zod';

/** Params `{ level }`. The result is a `PlaceList`, or a failed tool result. */
export const LIST_PLACES_METHOD = 'bowline/list-places';
/** Params as in `WantedPlace`. The result is a `CheckedPlace`, or a failed tool result. The server keeps nothing. */
export const CHECK_PLACE_METHOD = 'bowline/check-place';

export const place = /* @__PURE__ */ z.object({ context: z.string().min(1), namespace: z.string().min(1) });
/** A context, and a namespace in it. */
export type ClusterPlace = z.output<typeof place>;

export const wantedPlace = /* @__PURE__ */ place.partial();
/** With no context, the present one is meant. With no namespace, the context's own is. */
export type WantedPlace = z.output<typeof wantedPlace>;

export const placeLevel = /* @__PURE__ */ z.enum(['context', 'namespace']);
export type PlaceLevel = z.output<typeof placeLevel>;

export const placeList = /* @__PURE__ */ z.object({ names: z.array(z.string()), current: z.string().optional() });
/** The contexts, or the present context's namespaces, that are in scope. */
export type PlaceList = z.output<typeof placeList>;

export const checkedPlace = /* @__PURE__ */ z.object({ place, notes: z.array(z.string()) });
/** A place that calls may go to. The notes are for the person, such as that a namespace could not be looked up. */
export type CheckedPlace = z.output<typeof checkedPlace>;
