type ShowStep = <T>(title: string, work: () => Promise<T>) => Promise<T>;

let show: ShowStep = (_title, work) => work();

/** Does a slow piece of work. Tests show nothing of it, and the demo shows its title. */
export const step: ShowStep = (title, work) => show(title, work);

export function showStepsWith(shower: ShowStep): void {
  show = shower;
}
