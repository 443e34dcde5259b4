import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { expectAccessible } from './axe.ts'

/** Checks a screen with axe. With SCREENSHOTS naming a folder, also saves it there in light, dark, small and at 200%. */
export async function review(page: Page, screen: string) {
  await expectAccessible(page, screen)
  const folder = process.env.SCREENSHOTS
  const size = page.viewportSize()
  if (!folder || !size) return
  const save = (look: string) => page.screenshot({ path: join(folder, `${screen}-${look}.png`) })
  await page.mouse.move(0, 0)
  await save('light')
  await page.emulateMedia({ colorScheme: 'dark' })
  await save('dark')
  await page.setViewportSize({ width: 720, height: 520 })
  await save('small')
  await page.setViewportSize({ width: size.width / 2, height: size.height / 2 })
  await save('zoomed')
  await page.setViewportSize(size)
  await page.emulateMedia({ colorScheme: 'light' })
}
