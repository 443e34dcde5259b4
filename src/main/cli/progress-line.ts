import type { LongTask } from '../../../schemas/history-views.ts'
import type { Progress } from '../api/local/wire.ts'

const DOING: Record<LongTask, string> = {
  verify: 'Verifying',
  export: 'Exporting',
  bundle: 'Checking the bundle',
  backup: 'Backing up',
  restore: 'Restoring',
}
const WIPE_LINE = '\r\u001b[K'

type Screen = { isTTY?: boolean; write: (text: string) => unknown }

/** One line that is written over, and only at a terminal: a log has no use for it. */
export class ProgressLine {
  readonly #screen: Screen
  #shown = ''

  constructor(screen: Screen) {
    this.#screen = screen
  }

  readonly show = ({ task, done, total }: Progress): void => {
    this.#draw(`${DOING[task]}… ${total > 0 ? Math.floor((100 * done) / total) : 100}%`)
  }

  clear(): void {
    this.#draw('')
  }

  #draw(line: string): void {
    if (this.#screen.isTTY && line !== this.#shown) this.#screen.write(WIPE_LINE + line)
    this.#shown = line
  }
}
