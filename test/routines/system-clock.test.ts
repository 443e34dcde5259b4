import { expect, it, onTestFinished, vi } from 'vitest'
import { DAY, MINUTE, systemClock } from '../../src/main/domain/time.ts'

it('calls back soon after a sleep that nobody announced, and not while its time is still to come', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const [due, cancelled] = [vi.fn(), vi.fn()]
  systemClock.at(Date.now() + 30 * DAY, due)
  const cancel = systemClock.at(Date.now() + 30 * DAY, cancelled)
  vi.advanceTimersByTime(DAY)
  expect(due).not.toHaveBeenCalled()
  cancel()
  vi.setSystemTime(Date.now() + 29 * DAY)
  vi.advanceTimersByTime(6 * MINUTE)
  expect([due.mock.calls.length, cancelled.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0, 0])
})
