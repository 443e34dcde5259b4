// What the person sees when the machine lets the app down.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, type Page } from '@playwright/test'
import { smallDisk } from '../faults/small-disk.ts'
import { book, button, openJob, region } from '../screens/screen.ts'
import { ledgerIn } from '../support/folder.ts'
import { PRACTICE } from '../support/packets.ts'
import { askThrough, notifications, ROOT, runJob, test } from './desktop.ts'

const PATIENT = { timeout: 60_000 }

async function picture(page: Page, name: string) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `fault-${name}.png`) })
}

test('on a full disk the window says why nothing happens, and books once when there is room', async ({ desktop }) => {
  const disk = smallDisk()
  test.info().annotations.push({ type: 'disk', description: disk.uses })
  try {
    desktop.env.WD_DATA_DIR = disk.root
    const page = await desktop.launch()
    disk.writer = await desktop.electron.evaluate(() => process.pid)
    await openJob(page, await runJob(page))
    disk.fill()
    await book(page).click()
    await expect(page.getByText(/the disk (is full|has room)/)).toBeVisible()
    await picture(page, 'full-disk')
    disk.free()
    await book(page).click()
    await expect(button(page, /^Undo/)).toBeVisible()
    disk.fill()
    await expect(page.getByText(/the disk (is full|has room)/)).toBeVisible(PATIENT)
    await picture(page, 'full-disk-at-claim')
    expect(ledgerIn(disk.root)).toEqual([])
    disk.free()
    await desktop.electron.evaluate(({ powerMonitor }) => powerMonitor.emit('resume'))
    await expect(region(page, 'Report')).toContainText('Done and read back')
    await expect(page.getByText(/the disk (is full|has room)/)).toBeHidden()
    expect(ledgerIn(disk.root)).toHaveLength(1)
    await desktop.end('quit')
  } finally {
    disk.remove()
  }
})

test('a read-only data folder is named as the reason why the app can’t start', async ({ desktop }) => {
  await desktop.launch()
  await desktop.end('quit')
  execFileSync('chmod', ['-R', 'a-w', desktop.folder])
  // Without this capability permissions bind root too, and it can still reach the display.
  const bound = process.getuid!() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : []
  const [command, ...args] = [...bound, createRequire(import.meta.url)('electron'), ROOT]
  const child = spawn(command, args, { env: desktop.env })
  let errors = ''
  child.stderr.on('data', (chunk) => (errors += chunk))
  try {
    await expect.poll(() => errors).toContain('Who Decides')
    expect(errors).toMatch(new RegExp(`can't use ${desktop.folder}.*writable`))
  } finally {
    if (child.kill('SIGKILL')) await once(child, 'exit')
    execFileSync('chmod', ['-R', 'u+w', desktop.folder])
  }
})

test('an approval outlives the page that it was given in, which comes back at the same job', async ({ desktop }) => {
  const page = await desktop.launch()
  await openJob(page, await runJob(page))
  await book(page).click()
  await expect(button(page, /^Undo/)).toBeVisible()
  await desktop.electron.evaluate(async ({ webContents }) => {
    const contents = webContents.getAllWebContents()[0]!
    process.kill(contents.getOSProcessId(), 'SIGKILL')
    await process.getBuiltinModule('node:events').once(contents, 'did-finish-load')
  })
  // Playwright does not follow a page through a crash.
  const shown = () =>
    desktop.electron.evaluate(({ webContents }) =>
      webContents.getAllWebContents()[0]!.executeJavaScript(`document.querySelector('main')?.innerText`),
    )
  await expect.poll(shown, PATIENT).toMatch(/Done and read back.*Timeline/s)
  expect(desktop.ledger()).toHaveLength(1)
})

test('on a desktop with no notification daemon, the window says so and the request is there', async ({ desktop }) => {
  const address = `unix:path=${join(desktop.folder, 'bus')}`
  const config = join(desktop.folder, 'bus.conf')
  const policy = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>'
  writeFileSync(
    config,
    `<busconfig><listen>${address}</listen><policy context="default">${policy}</policy></busconfig>`,
  )
  const bus = spawn('dbus-daemon', [`--config-file=${config}`, '--print-address'])
  try {
    await once(bus.stdout, 'data')
    desktop.env.DBUS_SESSION_BUS_ADDRESS = address
    const page = await desktop.launch()
    const view = await runJob(page)
    await desktop.minimize()
    await expect(page.getByText("Notifications can't be shown")).toBeAttached()
    await desktop.spawn().exitCode
    await openJob(page, view)
    await expect(book(page)).toBeEnabled()
    await picture(page, 'no-daemon')
    await desktop.end('quit')
  } finally {
    bus.kill()
  }
})

test('500 requests at once make one notification, and each is booked once', async ({ desktop }) => {
  test.setTimeout(600_000)
  const first = await desktop.launch()
  await desktop.minimize()
  const waiting = await first.evaluate(async (packet) => {
    const made = await Promise.all(Array.from({ length: 500 }, () => whoDecides.call('jobs.create', { packet })))
    const followed = made.map(async (each) => each.ok && whoDecides.call('jobs.follow', { jobId: each.value.job.id }))
    return (await Promise.all(followed)).map((each) => (each && each.ok ? each.value.request : null))
  }, PRACTICE)
  await expect.poll(notifications.count).toBe(1)
  await desktop.closeWindow()
  const page = await desktop.openFromNotification()
  await expect(page.getByRole('navigation')).toContainText(/Needs you\s*500/)
  await picture(page, '500-requests')

  const clicks = waiting.map((request) => ({ requestId: request!.id, digest: request!.digest, undoSeconds: 0 }))
  const accepted = await page.evaluate(async (all) => {
    const response = { verb: 'approve', optionId: '1' } as const
    const twice = [...all, ...all].map((click) => whoDecides.call('requests.decide', { ...click, response }))
    return (await Promise.all(twice)).filter(({ ok }) => ok).length
  }, clicks)
  const ask = askThrough(page)
  await expect.poll(async () => (await ask('jobs.list', { group: 'working' })).jobs, { timeout: 300_000 }).toEqual([])
  await picture(page, '500-done')
  const approved = waiting.map((request) => request!.options[0]!.actions[0]!.key)
  const booked = desktop.ledger().map(({ key }) => key)
  expect([accepted, booked.length, new Set(booked)]).toEqual([500, 500, new Set(approved)])
  expect((await ask('history.summary', {})).practiceJobs).toBe(500)
  expect([(await ask('audit.verify', {})).problem, (await ask('app.status', {})).problems]).toEqual([null, []])
})
