import './ui/tokens.css'
import './ui/base.css'
import './ui/controls.css'
import './ui/forms.css'
import './ui/surfaces.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { Door } from './app/Door.tsx'
import { queryClient } from './data/queries.ts'
import { refuseStrayDrops } from './ui/drops.ts'
import { ErrorBoundary } from './ui/ErrorBoundary.tsx'

const root = document.getElementById('root')
if (!root) throw new Error('index.html has no root element.')

refuseStrayDrops()
createRoot(root).render(
  <StrictMode>
    <ErrorBoundary>
      <QueryClientProvider client={queryClient}>
        <Door />
      </QueryClientProvider>
    </ErrorBoundary>
  </StrictMode>,
)
