const FACTORS: Readonly<Record<string, number>> = {
  n: 1e-9,
  u: 1e-6,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  P: 1e15,
  E: 1e18,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
  Pi: 2 ** 50,
  Ei: 2 ** 60,
};

/** Cores for "250m", bytes for "64Mi". An absent quantity is 0. */
export function parseQuantity(quantity: string | number | undefined): number {
  const [, number, suffix = ''] = /^([+-]?[\d.]+(?:[eE][+-]?\d+)?)([A-Za-z]*)$/.exec(String(quantity)) ?? [];
  return Number(number ?? 0) * (FACTORS[suffix] ?? 1);
}

export const formatCpu = (cores: number): string => `${Math.round(cores * 1000)}m`;
export const formatMemory = (bytes: number): string => `${Math.round(bytes / 2 ** 20)}Mi`;

/** For a reader: "300Ki", "64Mi", "1.5Gi". */
export function formatSize(bytes: number): string {
  const unit = ['Ti', 'Gi', 'Mi'].find((one) => bytes >= (FACTORS[one] ?? 0)) ?? 'Ki';
  const count = bytes / (FACTORS[unit] ?? 1);
  return `${Number(count.toFixed(count < 10 ? 1 : 0))}${unit}`;
}

export const formatShare = (share: number): string => `${Math.round(share * 100)}%`;
