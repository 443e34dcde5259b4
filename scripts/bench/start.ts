// From starting the process to a shown window with the inbox's rows drawn, against an empty window.
import { EMPTY, INBOX, launch, prepareElectron, type Subject } from './electron.ts'
import { ratio, type Row, type Setting, worstFirst } from './figures.ts'
import { seedWaiting } from './seeds.ts'
import { medians } from './timing.ts'

export async function start({ isQuick, newFolder }: Setting): Promise<Row[]> {
  prepareElectron()
  let version = ''
  const timeOf = (subject: Subject, folder: string) => async (): Promise<number> => {
    const began = performance.now()
    await using app = launch(subject, folder)
    version = (await app.nextReport<{ electron: string }>()).electron
    return performance.now() - began
  }
  const many = isQuick ? 100 : 1000
  const starts = [
    timeOf(EMPTY, newFolder()),
    timeOf(INBOX, await seedWaiting(newFolder(), 10)),
    timeOf(INBOX, await seedWaiting(newFolder(), many)),
  ]
  // The first start of each fills its caches.
  await medians(1, starts)
  const [empty, few, crowded] = await medians(isQuick ? 5 : 41, starts)
  const figures = [
    ratio(`10 jobs waiting, on Electron ${version}`, [few!, empty!], 'ms', 1.5),
    ratio(`${many.toLocaleString('en-US')} jobs waiting`, [crowded!, empty!], 'ms', 1.5),
  ]
  return [{ title: 'Start to a usable inbox', figures: worstFirst(figures) }]
}
