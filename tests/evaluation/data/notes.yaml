# Model-written and model-labelled. The `test` split is not for tuning.
# Memories of an imaginary parcel-shipping software company, shared by both splits.
- id: pg-version
  type: fact
  title: Production database version
  text: The orders database runs PostgreSQL 15.4 on RDS, with one primary and two read replicas.
  keywords:
  - postgres
  - db
  - psql
- id: pg-pooling
  type: fact
  title: PgBouncer runs in transaction mode
  text: Services reach Postgres through PgBouncer on port 6432 in transaction mode. Session features such as LISTEN and advisory locks do not work through it.
- id: pg-backups
  type: fact
  title: Database snapshot retention
  text: The orders database is snapshotted nightly at 02:00 UTC and snapshots are kept for 35 days.
  keywords:
  - backup
  - dump
- id: pg-restore
  type: procedure
  title: Restoring the orders database
  text: Run `ops/db/restore.sh --at <timestamp>` to create a new instance from a point in time. Compare row counts, then repoint the DNS alias. Never restore over the live instance.
- id: pg-index
  type: procedure
  title: Adding an index to a large table
  text: Use CREATE INDEX CONCURRENTLY in a migration of its own, with the transaction wrapper turned off. A plain CREATE INDEX blocks writes to shipments for minutes.
- id: pg-timeout
  type: fact
  title: Statement timeout for the API role
  text: Queries from the api_rw role are cancelled after 8 seconds with SQLSTATE 57014. Long reports should use the reporting role.
- id: pg-uuid
  type: decision
  title: UUIDv7 primary keys
  text: New tables use UUIDv7 primary keys. Serial integers revealed our order volume to customers, and random UUIDs fragmented the indexes.
- id: pg-soft-delete
  type: decision
  title: Shipments are soft-deleted
  text: Shipment rows are never removed; we set deleted_at instead, because carriers can dispute charges long afterwards.
- id: pg-disk-incident
  type: event
  title: Primary ran out of disk in March
  text: On 2025-03-11 an abandoned replication slot retained WAL until the primary's disk filled. Writes failed for 42 minutes. We now set max_slot_wal_keep_size.
- id: pg-migrations
  type: fact
  title: Alembic manages the schema
  text: Schema migrations are Alembic revisions in services/api/migrations. CI rejects a branch that has more than one head.
- id: deploy-prod
  type: procedure
  title: Deploying to production
  text: Tag the commit on main as release-YYYYMMDD and approve the promote job. Argo CD then syncs the production cluster.
  keywords:
  - ship
  - release
  - rollout
- id: deploy-rollback
  type: procedure
  title: Rolling back a release
  text: Run `shipctl rollback <service>` to return to the previous image, then revert the commit so the next sync does not bring it back.
  keywords:
  - undo
  - revert
- id: deploy-friday
  type: decision
  title: No Friday afternoon deploys
  text: Production deploys stop at 14:00 UTC on Fridays because weekend cover is thin. Hotfixes are exempt.
- id: deploy-canary
  type: fact
  title: Canary stage
  text: Each API release takes 5% of traffic for 15 minutes before full rollout. It aborts automatically if 5xx responses exceed 1%.
- id: deploy-freeze
  type: decision
  title: Peak season change freeze
  text: No infrastructure changes are made from 20 November to 2 January, when parcel volume triples.
- id: deploy-staging
  type: fact
  title: Staging is reset weekly
  text: The staging environment is wiped and reseeded every Sunday night. Anything created there by hand is lost.
- id: deploy-preview
  type: procedure
  title: Preview environments
  text: Add the `preview` label to a pull request to get a temporary copy of the stack. It is torn down after 48 hours without activity.
- id: k8s-version
  type: fact
  title: Kubernetes version
  text: The clusters run EKS 1.29 with Bottlerocket nodes.
  keywords:
  - k8s
- id: k8s-oom
  type: event
  title: Label renderer was OOMKilled
  text: In April label-renderer pods died with exit code 137 on large PDF batches. Raising the memory limit from 512Mi to 2Gi fixed it.
- id: k8s-shutdown
  type: fact
  title: Worker shutdown grace period
  text: Workers have terminationGracePeriodSeconds set to 90 so that jobs in flight can finish after SIGTERM.
- id: tf-state
  type: fact
  title: Terraform state location
  text: Terraform state is stored in the S3 bucket parcelwick-tfstate, with locking in DynamoDB.
- id: tf-apply
  type: procedure
  title: Applying Terraform changes
  text: Open a pull request, read the plan Atlantis posts, and comment `atlantis apply` once approved. Never apply from a laptop.
- id: infra-region
  type: decision
  title: Customer data stays in the EU
  text: All customer data is hosted in Frankfurt (eu-central-1), as our enterprise contracts require.
  keywords:
  - residency
  - gdpr
- id: infra-tls
  type: fact
  title: TLS certificate renewal
  text: cert-manager renews public certificates from Let's Encrypt 30 days before expiry using DNS-01 challenges.
  keywords:
  - ssl
  - https
- id: infra-dns-incident
  type: event
  title: CoreDNS overload in June
  text: On 2025-06-04 internal lookups timed out because CoreDNS was overloaded by search-domain expansion. Setting ndots to 2 resolved it.
- id: infra-egress
  type: fact
  title: Fixed outbound addresses
  text: Calls to carriers leave through a NAT gateway with three static IPs that the carriers allowlist. Replacing the gateway would break label purchases.
- id: infra-secrets
  type: procedure
  title: Adding a secret to a service
  text: Put the value in Vault under the service's path and reference it from an ExternalSecret manifest. Restart the pods to pick it up.
  keywords:
  - credentials
  - password
- id: infra-bastion
  type: procedure
  title: Getting a production shell
  text: Request temporary access through Teleport with a ticket number. A second engineer approves it and the session lasts one hour.
- id: infra-cdn
  type: fact
  title: Static asset caching
  text: CloudFront caches hashed assets for one year, while index.html is served with no-cache.
- id: infra-spot
  type: decision
  title: Batch jobs use spot instances
  text: Nightly batch jobs run on spot instances, which cut their compute bill by 60%. They must tolerate interruption.
- id: build-pnpm
  type: decision
  title: pnpm for JavaScript packages
  text: We use pnpm 9 workspaces for all JavaScript. Do not run npm or yarn, which create stray lockfiles.
- id: build-node
  type: fact
  title: Node version
  text: The dashboard needs Node 20.11, pinned in .nvmrc.
- id: build-uv
  type: procedure
  title: Adding a Python dependency
  text: Run `uv add <package>` in the service directory and commit uv.lock along with pyproject.toml.
- id: build-heap
  type: fact
  title: Dashboard build needs a larger heap
  text: The dashboard production build crashes with JavaScript heap out of memory unless NODE_OPTIONS=--max-old-space-size=6144 is set.
- id: build-proto
  type: procedure
  title: Regenerating gRPC stubs
  text: After editing anything in proto/, run `make gen-proto` and commit the output. Never edit generated files by hand.
  keywords:
  - protobuf
  - codegen
- id: build-base-image
  type: decision
  title: Distroless base images
  text: Go services ship on distroless images to reduce vulnerability findings. They contain no shell.
- id: build-arm
  type: fact
  title: Geocoder on Apple Silicon
  text: The geocoder image is only built for amd64. On M-series Macs start it with --platform linux/amd64.
- id: build-cache
  type: procedure
  title: Clearing the CI cache
  text: Increment CACHE_EPOCH in .github/workflows/ci.yml to invalidate all dependency caches.
- id: build-renovate
  type: fact
  title: Automatic dependency updates
  text: Renovate opens update pull requests on Monday mornings. Patch updates merge by themselves when checks pass.
- id: build-monorepo
  type: decision
  title: One repository for all services
  text: We merged the services into a monorepo in 2024 so that API and client changes can land in one commit.
- id: test-unit
  type: procedure
  title: Running API unit tests
  text: Run `make test-unit` in services/api. It takes about 40 seconds and needs no containers.
- id: test-integration
  type: fact
  title: Integration tests need Docker
  text: Integration tests start Postgres and Redis through Testcontainers, so the Docker daemon must be running.
- id: test-flaky
  type: procedure
  title: Quarantining a flaky test
  text: Mark it with @pytest.mark.quarantine and open a ticket. The owning team has two weeks to fix or delete it.
  keywords:
  - intermittent
  - unstable
- id: test-coverage
  type: decision
  title: Coverage threshold
  text: Changed lines must have at least 85% test coverage for a pull request to merge. There is no whole-repository target.
- id: test-e2e
  type: decision
  title: Playwright replaced Cypress
  text: Browser tests moved from Cypress to Playwright because we need multiple tabs and WebKit.
  keywords:
  - e2e
  - end-to-end
- id: test-clock
  type: fact
  title: Freezing time in tests
  text: Use the frozen_clock fixture for anything that depends on the current date. Patching datetime directly leaks between tests.
- id: test-cassettes
  type: procedure
  title: Re-recording carrier responses
  text: Carrier HTTP calls are replayed from cassettes. Set VCR_RECORD_MODE=all and run the test against the carrier sandbox to refresh them.
- id: test-load
  type: event
  title: September load test
  text: The September k6 run reached 3,200 quotes per second before the rating service saturated its CPU.
- id: test-factories
  type: preference
  title: Factories over JSON fixtures
  text: The user wants test data built with factories such as ShipmentFactory rather than loaded from static JSON files.
- id: test-golden
  type: procedure
  title: Updating label golden images
  text: When a label layout changes on purpose, run `make update-golden` and inspect the PNG differences before committing.
- id: git-commits
  type: decision
  title: Commit message format
  text: Commit subjects follow Conventional Commits, with the service as scope, and stay under 72 characters.
- id: git-squash
  type: decision
  title: Squash merges only
  text: Pull requests are squash-merged to keep the history of main linear.
- id: git-branches
  type: fact
  title: Branch naming
  text: Branches are named after the ticket followed by a short slug, such as PW-123-fix-rates.
- id: git-review
  type: decision
  title: Billing changes need two approvals
  text: Pull requests touching services/billing require two approvals. Everything else needs one.
- id: code-money
  type: decision
  title: Money is stored as integers
  text: Amounts are integer minor units with an ISO 4217 currency code. Floats are banned because of rounding errors.
  keywords:
  - price
  - cents
  - decimal
- id: code-time
  type: decision
  title: Timestamps are UTC
  text: Store and transmit all timestamps in UTC. Convert to the warehouse's zone only for display.
  keywords:
  - timezone
- id: code-lint
  type: fact
  title: Python linting and formatting
  text: Ruff lints and formats the Python code with a line length of 100.
- id: code-any
  type: decision
  title: No any in TypeScript
  text: Explicit any is forbidden in TypeScript. Use unknown and narrow it with a zod schema.
- id: code-go-errors
  type: decision
  title: Wrapping Go errors
  text: Wrap returned errors with fmt.Errorf and %w, and log them only once, at the handler.
- id: code-flags
  type: procedure
  title: Adding a feature flag
  text: Declare it in config/flags.yaml with an owner and an expiry date, then check it with isFeatureEnabled().
  keywords:
  - toggle
  - switch
- id: pref-brief
  type: preference
  title: Keep answers short
  text: The user prefers brief replies that lead with the result and skip any recap of the steps.
  keywords:
  - concise
  - terse
- id: pref-push
  type: preference
  title: Ask before pushing
  text: The user wants to be asked before anything is pushed to a remote. Local commits are fine.
- id: pref-emoji
  type: preference
  title: No emoji
  text: The user dislikes emoji in commit messages, documentation and chat replies.
- id: pref-british
  type: preference
  title: British spelling
  text: The user wants British spelling in documentation and interface text.
- id: pref-small-pr
  type: preference
  title: Small pull requests
  text: The user prefers pull requests under 400 changed lines, with refactoring kept apart from behaviour changes.
- id: pref-comments
  type: preference
  title: Comments explain why
  text: The user wants code comments only where the reason is not obvious, never to narrate what a line does.
- id: pref-shell
  type: preference
  title: The user's shell is fish
  text: Give terminal commands in fish syntax, since the user does not run bash interactively.
- id: pref-plan
  type: preference
  title: Plan before large changes
  text: For work spanning several modules, the user wants to see a written plan before any file is edited.
- id: pref-diagrams
  type: preference
  title: Diagrams in Mermaid
  text: The user likes diagrams as Mermaid blocks inside Markdown so they can be reviewed as text.
- id: pref-bug-test
  type: preference
  title: Reproduce bugs first
  text: When fixing a bug, the user expects a failing test that reproduces it before the fix is written.
- id: api-rate
  type: fact
  title: Public API rate limit
  text: Each API key may make 600 requests per minute. Beyond that the gateway returns 429 with a Retry-After header.
  keywords:
  - throttle
  - quota
- id: api-pagination
  type: decision
  title: Cursor pagination
  text: List endpoints page with an opaque nextCursor value. Offsets were dropped because they skipped rows during concurrent inserts.
- id: api-idempotency
  type: fact
  title: Idempotent shipment creation
  text: POST /v2/shipments accepts an Idempotency-Key header. Repeating a key within 24 hours returns the original response.
- id: api-v1
  type: decision
  title: API v1 sunset
  text: Version 1 of the public API will be switched off on 2026-06-30. It receives only security fixes until then.
- id: api-errors
  type: fact
  title: Error response format
  text: API errors are application/problem+json bodies with a stable code field and a traceId.
- id: api-webhook-retry
  type: fact
  title: Webhook retries
  text: Failed webhook deliveries are retried 8 times with exponential backoff, after which the endpoint is disabled.
- id: api-webhook-sign
  type: fact
  title: Webhook signatures
  text: Outgoing webhooks carry an HMAC-SHA256 of the raw body in the X-Parcelwick-Signature header.
- id: api-graphql
  type: decision
  title: GraphQL rejected
  text: We decided against a GraphQL API because most integrators use warehouse systems that only speak REST.
- id: auth-token
  type: fact
  title: Access token lifetime
  text: Dashboard access tokens are JWTs valid for 15 minutes. Refresh tokens last 30 days.
- id: auth-sso
  type: decision
  title: SSO is enterprise-only
  text: SAML single sign-on is offered only on the Enterprise plan, since each setup needs support time.
- id: bill-provider
  type: fact
  title: Stripe handles card payments
  text: Card payments go through Stripe Checkout. We never see or store card numbers.
- id: bill-invoice
  type: fact
  title: Monthly invoice run
  text: Invoices are generated on the first of each month at 06:00 UTC by the generateMonthlyInvoices job.
- id: bill-refund
  type: procedure
  title: Refunding a customer
  text: Open the charge in the admin console, choose Refund and give a reason. Amounts above 500 euros need finance approval.
- id: bill-double
  type: event
  title: Customers charged twice in February
  text: On 2025-02-01 two scheduler replicas both ran the collection job and 214 accounts were charged twice. The job now takes a leader lock.
- id: bill-trial
  type: decision
  title: Free trial length
  text: New accounts get a 14-day trial without entering a card.
- id: bill-dunning
  type: fact
  title: Unpaid accounts are suspended
  text: An account with an invoice 21 days overdue becomes read-only until it pays.
- id: prod-mobile
  type: decision
  title: No native mobile app
  text: We will not build iOS or Android apps. Warehouse scanners use the progressive web app.
- id: prod-import
  type: fact
  title: CSV import limit
  text: Bulk order import accepts UTF-8 CSV files of up to 10,000 rows. Larger files fail with ERR_IMPORT_TOO_LARGE.
- id: prod-erasure
  type: procedure
  title: Handling an erasure request
  text: Run `shipctl privacy erase --recipient <id>` to anonymise a recipient's name and address. It must be done within 30 days of the request.
  keywords:
  - gdpr
  - forget
  - delete
- id: prod-browsers
  type: decision
  title: Supported browsers
  text: The dashboard supports the last two versions of Chrome, Firefox, Edge and Safari.
- id: queue-kafka
  type: fact
  title: Tracking topic layout
  text: The Kafka topic tracking.events has 24 partitions and is keyed by tracking number, so scans of one parcel stay in order.
- id: queue-dlq
  type: procedure
  title: Replaying dead letters
  text: Fix the consumer first, then run `shipctl dlq replay --topic <name>`. Use --dry-run to see the message count.
- id: queue-outbox
  type: decision
  title: Transactional outbox
  text: Services write events to an outbox table in the same transaction as the change. Publishing directly lost events when a process crashed.
- id: queue-rebalance
  type: event
  title: Consumer rebalance loop in May
  text: In May tracking updates lagged three hours because slow batches exceeded max.poll.interval.ms and caused endless rebalances. Smaller batches fixed it.
- id: cache-quotes
  type: fact
  title: Rate quote cache
  text: Shipping quotes are cached in Redis for 10 minutes, keyed by origin, destination and weight.
- id: cache-eviction
  type: fact
  title: Session store never evicts
  text: The session Redis uses the noeviction policy, so logins fail when its memory is full.
- id: search-reindex
  type: procedure
  title: Rebuilding the search index
  text: Run `shipctl search reindex` to fill a new OpenSearch index and swap the alias when it finishes. Searching keeps working throughout.
- id: carrier-dhl
  type: fact
  title: DHL request timeout
  text: The DHL adapter times out after 12 seconds and raises CarrierTimeoutError.
- id: carrier-ups
  type: fact
  title: UPS address line limit
  text: UPS rejects address lines longer than 35 characters, so splitAddressLines() moves the overflow to the second line.
- id: carrier-zpl
  type: fact
  title: Thermal label format
  text: Labels for thermal printers are produced as ZPL at 203 dpi on 4x6 inch stock.
- id: obs-logs
  type: fact
  title: Log retention
  text: Application logs go to Loki and are kept for 14 days.
- id: obs-pii
  type: decision
  title: No personal data in logs
  text: Recipient names, phone numbers and addresses must not be logged. Pass payloads through redactPayload() first.
  keywords:
  - pii
  - privacy
- id: obs-traces
  type: fact
  title: Trace sampling
  text: OpenTelemetry keeps 10% of successful traces and every trace that contains an error.
- id: obs-slo
  type: decision
  title: Label purchase availability target
  text: The SLO for label purchases is 99.9% success over a rolling 28 days.
  keywords:
  - uptime
  - sla
- id: obs-cardinality
  type: event
  title: Prometheus crashed in July
  text: In July a shipment_id metric label created millions of series and crashed Prometheus. The label was removed and a per-target sample limit added.
- id: oncall-rotation
  type: fact
  title: On-call rotation
  text: On-call shifts last one week and hand over on Tuesday at 10:00 UTC. The schedule is in PagerDuty.
- id: oncall-declare
  type: procedure
  title: Declaring an incident
  text: Type /incident in Slack to open a channel and page a commander. Update the status page within 15 minutes if customers are affected.
- id: oncall-postmortem
  type: procedure
  title: Writing a postmortem
  text: Every SEV1 and SEV2 gets a blameless write-up within five working days. Start from docs/templates/postmortem.md.
- id: web-state
  type: decision
  title: TanStack Query for server state
  text: The dashboard fetches and caches server data with TanStack Query. Redux was removed because it was mostly boilerplate.
- id: web-i18n
  type: procedure
  title: Adding interface strings
  text: Add the English text to locales/en.json and read it with useTranslation. Other languages come back from Crowdin automatically.
  keywords:
  - localisation
  - i18n
- id: web-safari
  type: event
  title: Safari showed Invalid Date
  text: In August pickup times appeared as Invalid Date in Safari because the strings had a space instead of a T. We now parse them with parseISO.
- id: web-a11y
  type: decision
  title: Accessibility standard
  text: The public tracking page must meet WCAG 2.2 AA, including full keyboard navigation.
- id: dev-setup
  type: procedure
  title: Setting up a development machine
  text: Install mise, run `make bootstrap`, then start the stack with `docker compose up`. The dashboard appears on port 5173.
  keywords:
  - onboarding
  - install
- id: dev-email
  type: fact
  title: Email in local development
  text: Locally all outgoing email is captured by Mailpit, whose inbox is on port 8025.
- id: data-warehouse
  type: fact
  title: Analytics refresh
  text: dbt rebuilds the Snowflake analytics models every four hours, so revenue dashboards lag behind production.
- id: dev-adr
  type: decision
  title: Architecture decision records
  text: Significant design choices are recorded as numbered files in docs/adr. Accepted records are superseded, never rewritten.
- id: ja-postcode
  type: fact
  title: 郵便番号の正規化
  text: 日本の郵便番号は全角数字を半角に変換し、ハイフンを除いた7桁で保存する。
- id: ja-support
  type: fact
  title: 東京サポート窓口の営業時間
  text: 東京のサポート窓口は平日の9時から18時まで対応する。祝日は休み。
- id: zh-customs
  type: procedure
  title: 跨境包裹报关流程
  text: 寄往中国的包裹必须先填写海关编码和申报价值，再上传商业发票，之后才能打印面单。
- id: zh-sms
  type: decision
  title: 短信通知服务商
  text: 中国大陆的短信通知改用阿里云发送，因为原来的服务商送达率太低。
