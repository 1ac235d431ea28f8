export const TIERS = ["public", "full"] as const;

export type Tier = (typeof TIERS)[number];
