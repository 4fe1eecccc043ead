export function sayWhatIsLeft(clone: string, labCache?: string): void;
