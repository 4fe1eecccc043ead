import type { Page } from './page.ts';

const MOST_PAGES = 4;

/** One client's last pages, so that later parts fit the first and cost no download. */
export class RecentPages {
  readonly #pages = new Map<string, Page>();

  get(url: string): Page | undefined {
    return this.#pages.get(url);
  }

  keep(url: string, page: Page): void {
    this.#pages.delete(url);
    const [oldest = ''] = this.#pages.keys();
    if (this.#pages.set(url, page).size > MOST_PAGES) this.#pages.delete(oldest);
  }
}
