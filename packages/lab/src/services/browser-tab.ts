// A tab that notes all that a page must never do, and checks what every view must meet.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import axe from 'axe-core';
import type { Browser, Page } from 'playwright-core';

export const SCREENS = {
  phone: { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true, deviceScaleFactor: 2 },
  desktop: { viewport: { width: 1280, height: 860 } },
};

const THEMES = ['dark', 'light'] as const;

/** As long as `eventually` waits. */
const PATIENCE_MS = 150_000;

/** Before a screenshot: the time that the console’s page takes to redraw, and to enable a button that has moved. */
const SETTLE_MS = 1200;

const REPORT_VIOLATIONS = `document.addEventListener('securitypolicyviolation', (event) =>
  reportError(new Error('The CSP blocked ' + event.violatedDirective + ' ' + event.blockedURI)))`;

const RUN_AXE = `axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations
  .filter(({ impact }) => impact === 'serious' || impact === 'critical')
  .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => id + ': ' + html + ' ' + failureSummary)))`;

export interface TabOptions {
  screen?: keyof typeof SCREENS;
  /** The origins that it may send requests to. */
  origins: string[];
}

export interface Tab {
  page: Page;
  /** Each uncaught error, CSP violation, dialog, and request to elsewhere, since the tab was opened. */
  faults: string[];
  /**
   * The faults so far, any sideways scroll, and axe's serious and critical violations in light and in dark. With
   * `BOWLINE_LAB_SCREENSHOTS`, it also saves pictures of the view there, under this name.
   */
  audit: (name: string) => Promise<string[]>;
  close: () => Promise<void>;
}

async function saveScreenshots(page: Page, prefix: string): Promise<void> {
  const original = page.viewportSize();
  for (const [screen, { viewport }] of Object.entries(SCREENS)) {
    await page.setViewportSize(viewport);
    // Playwright's own `fullPage` would resize the page in the middle of the picture.
    const height = await page.evaluate<number>('document.documentElement.scrollHeight');
    await page.setViewportSize({ ...viewport, height });
    await sleep(SETTLE_MS);
    for (const colorScheme of THEMES) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${prefix}-${screen}-${colorScheme}.png`, animations: 'disabled' });
    }
  }
  if (original) await page.setViewportSize(original);
}

/** A tab with cookies of its own, by default of a phone's size. */
export async function openTab(browser: Browser, { screen = 'phone', origins }: TabOptions): Promise<Tab> {
  // With no motion, no colour is fading when axe judges it.
  const context = await browser.newContext({ ...SCREENS[screen], reducedMotion: 'reduce' });
  context.setDefaultTimeout(PATIENCE_MS);
  await context.addInitScript(REPORT_VIOLATIONS);
  const page = await context.newPage();

  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(`uncaught: ${error.message}`));
  page.on('dialog', (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  context.on('request', (request) => {
    if (!origins.includes(new URL(request.url()).origin)) faults.push(`request: ${request.url()}`);
  });

  async function audit(name: string): Promise<string[]> {
    const folder = process.env.BOWLINE_LAB_SCREENSHOTS;
    if (folder) await saveScreenshots(page, join(folder, name));
    const found: string[] = [];
    const width = await page.evaluate<number>('document.documentElement.scrollWidth');
    if (width > SCREENS[screen].viewport.width) found.push(`the page is ${width} px wide`);
    // It goes in through the debugger, so the page's CSP stays in force.
    if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
    for (const colorScheme of THEMES) {
      await page.emulateMedia({ colorScheme });
      const violations = await page.evaluate<string[]>(RUN_AXE);
      found.push(...violations.map((violation) => `${colorScheme}: ${violation}`));
    }
    return [...faults, ...found];
  }

  return { page, faults, audit, close: () => context.close() };
}
