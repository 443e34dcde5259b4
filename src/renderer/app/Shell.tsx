import './shell.css'
import { ChevronLeft, Eye, Plus } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { LockStatus } from '../../../schemas/views.ts'
import { navigate, type Route, useRoute } from '../data/route.ts'
import { TimeSaved } from '../features/attention/TimeSaved.tsx'
import { Exporting } from '../features/audit/Exporting.tsx'
import { ChainGuard } from '../features/audit/Verify.tsx'
import { Bundle } from '../features/bundle/Bundle.tsx'
import { History } from '../features/history/History.tsx'
import { Summary } from '../features/history/Summary.tsx'
import { Inbox } from '../features/inbox/Inbox.tsx'
import { Overview } from '../features/inbox/Overview.tsx'
import { JobPage } from '../features/job/JobPage.tsx'
import { WatchBanner } from '../features/lock/WatchBanner.tsx'
import { NewJob } from '../features/new-job/NewJob.tsx'
import { PracticeJob } from '../features/new-job/PracticeJob.tsx'
import { Palette } from '../features/palette/Palette.tsx'
import { Routines } from '../features/routines/Routines.tsx'
import { Settings } from '../features/settings/Settings.tsx'
import { Button } from '../ui/Button.tsx'
import { listenForShortcuts, useCommand } from '../ui/commands.ts'
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx'
import { Placeholder } from '../ui/Placeholder.tsx'
import { Places } from './Places.tsx'
import { ModelInUse, Problems } from './status.tsx'

function OwnerOnly(): ReactNode {
  return (
    <Placeholder icon={Eye} title="Sign in to start a job">
      <p>Watch mode is for reading.</p>
    </Placeholder>
  )
}

function Page({ route, canAct }: { route: Route; canAct: boolean }): ReactNode {
  switch (route.page) {
    case 'inbox':
      return <Overview />
    case 'new':
      return canAct ? <NewJob /> : <OwnerOnly />
    case 'practice':
      return canAct ? <PracticeJob /> : <OwnerOnly />
    case 'time-saved':
      return <TimeSaved />
    case 'routines':
      return <Routines routineId={null} />
    case 'routine':
      return <Routines routineId={route.routineId} />
    case 'history':
      return <History />
    case 'summary':
      return <Summary />
    case 'bundle':
      return <Bundle jobId={null} />
    case 'bundle-job':
      return <Bundle jobId={route.jobId} />
    case 'settings':
      return <Settings section={route.section} />
    case 'job':
      return <JobPage jobId={route.jobId} visit={route} />
  }
}

export function Shell({ lock }: { lock: LockStatus }): ReactNode {
  const route = useRoute()
  const jobId = route.page === 'job' ? route.jobId : null
  const canAct = lock.state === 'open'
  // The palette lists the commands of one visit, so it closes with that visit.
  const [paletteOver, setPaletteOver] = useState<Route | null>(null)
  useCommand('palette', () => setPaletteOver(route))
  useEffect(() => listenForShortcuts(), [])
  // In a very short window it is the whole page that scrolls, and a new screen starts at its top.
  useEffect(() => {
    window.scrollTo(0, 0)
  }, [route])
  return (
    <div className="shell" data-page={route.page}>
      {!canAct && <WatchBanner lock={lock} />}
      <ChainGuard />
      <Problems />
      {canAct && <Exporting />}
      <div className="panes">
        <nav className="sidebar" aria-label="Inbox">
          <div className="sidebar-head">
            <span className="brand">Who Decides</span>
            {canAct && <Button icon={Plus} command="newJob" onPress={() => navigate({ page: 'new' })} />}
          </div>
          <Inbox selectedId={jobId} />
          <Places route={route} lock={lock} />
          <ModelInUse />
        </nav>
        <main key={jobId ?? route.page} className="detail" tabIndex={-1}>
          <div className="back">
            <Button look="quiet" icon={ChevronLeft} onPress={() => navigate({ page: 'inbox' })}>
              Inbox
            </Button>
          </div>
          <ErrorBoundary>
            <Page route={route} canAct={canAct} />
          </ErrorBoundary>
        </main>
      </div>
      {paletteOver === route && <Palette onClose={() => setPaletteOver(null)} />}
    </div>
  )
}
