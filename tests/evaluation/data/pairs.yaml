# Model-written and model-labelled. The `test` split is not for tuning.
# Each item is a new note to compare with the note `of` in notes.yaml.
- of: pg-pooling
  title: PgBouncer is in transaction mode
  text: LISTEN, advisory locks and other session features do not work through PgBouncer. Services reach Postgres through it on port 6432, in transaction mode.
  label: duplicate
  kind: reworded
  split: dev
- of: pg-soft-delete
  title: Soft-delete shipments
  text: Because carriers can dispute charges long afterwards, we set deleted_at and never remove shipment rows.
  label: duplicate
  kind: reworded
  split: test
- of: deploy-prod
  title: Production deploy steps
  text: Tag the main commit as release-YYYYMMDD, then approve the promote job, and Argo CD syncs the production cluster.
  label: duplicate
  kind: reworded
  split: dev
- of: deploy-preview
  title: Getting a preview environment
  text: To get a temporary copy of the stack, add the `preview` label to the pull request. After 48 hours without activity it is torn down.
  label: duplicate
  kind: reworded
  split: test
- of: tf-apply
  title: How to apply Terraform changes
  text: Never apply from a laptop. Open a pull request, read the Atlantis plan and, once approved, comment `atlantis apply`.
  label: duplicate
  kind: reworded
  split: dev
- of: infra-egress
  title: Outbound addresses are fixed
  text: Carriers allowlist the three static IPs of the NAT gateway our calls leave through, so replacing the gateway would break label purchases.
  label: duplicate
  kind: reworded
  split: test
- of: build-proto
  title: Regenerate the gRPC stubs
  text: Run `make gen-proto` after editing anything in proto/ and commit the output. Generated files are never edited by hand.
  label: duplicate
  kind: reworded
  split: dev
- of: build-monorepo
  title: All services in one repository
  text: In 2024 the services were merged into a monorepo so API and client changes land in a single commit.
  label: duplicate
  kind: reworded
  split: test
- of: test-clock
  title: Freeze time in tests
  text: Patching datetime directly leaks between tests, so use the frozen_clock fixture when something depends on the current date.
  label: duplicate
  kind: reworded
  split: dev
- of: git-commits
  title: Format of commit messages
  text: Keep commit subjects under 72 characters and follow Conventional Commits, using the service as the scope.
  label: duplicate
  kind: reworded
  split: test
- of: code-go-errors
  title: Go error wrapping
  text: Log errors only once, at the handler; wrap returned errors using fmt.Errorf with %w.
  label: duplicate
  kind: reworded
  split: dev
- of: pref-plan
  title: Written plan before large changes
  text: Before any file is edited, the user wants to see a written plan if the work spans several modules.
  label: duplicate
  kind: reworded
  split: test
- of: api-pagination
  title: Pagination uses cursors
  text: Offsets skipped rows during concurrent inserts and were dropped. List endpoints now page with an opaque nextCursor.
  label: duplicate
  kind: reworded
  split: dev
- of: bill-double
  title: 'February: customers charged twice'
  text: 214 accounts were charged twice on 2025-02-01 when two scheduler replicas both ran the collection job. It now takes a leader lock.
  label: duplicate
  kind: reworded
  split: test
- of: prod-erasure
  title: Erasure requests
  text: Within 30 days of the request, anonymise the recipient's name and address by running `shipctl privacy erase --recipient <id>`.
  label: duplicate
  kind: reworded
  split: dev
- of: queue-dlq
  title: Replay dead letters
  text: After fixing the consumer, run `shipctl dlq replay --topic <name>`; --dry-run shows the message count.
  label: duplicate
  kind: reworded
  split: test
- of: obs-traces
  title: Sampling of traces
  text: Every trace containing an error is kept by OpenTelemetry, plus 10% of successful traces.
  label: duplicate
  kind: reworded
  split: dev
- of: web-safari
  title: Invalid Date in Safari
  text: Safari showed pickup times as Invalid Date in August, as the strings had a space instead of a T. They are now parsed with parseISO.
  label: duplicate
  kind: reworded
  split: test
- of: ja-postcode
  title: 郵便番号を正規化する
  text: 日本の郵便番号は、ハイフンを除き、全角数字を半角に変換して7桁で保存する。
  label: duplicate
  kind: reworded
  split: dev
- of: zh-customs
  title: 跨境包裹的报关步骤
  text: 打印面单之前，寄往中国的包裹必须先填写申报价值和海关编码，然后上传商业发票。
  label: duplicate
  kind: reworded
  split: test
- of: pg-restore
  title: Point-in-time recovery for orders
  text: To recover orders data, spin up a fresh instance with `ops/db/restore.sh --at <timestamp>`, check that the number of rows matches, and switch the DNS alias to it. The running instance must not be overwritten.
  label: duplicate
  kind: paraphrase
  split: dev
- of: pg-index
  title: Build big indexes concurrently
  text: Ordinary index builds lock out shipments writes for minutes. On big tables, put CREATE INDEX CONCURRENTLY in a separate, non-transactional migration.
  label: duplicate
  kind: paraphrase
  split: test
- of: pg-uuid
  title: Key type for new tables
  text: 'Pick UUIDv7 for ids when creating a table: auto-increment leaked how many orders we handle, while fully random UUIDs caused index fragmentation.'
  label: duplicate
  kind: paraphrase
  split: dev
- of: pg-disk-incident
  title: WAL buildup outage
  text: A forgotten replication slot made WAL pile up and exhaust storage on the primary on 11 March 2025, causing a 42-minute write outage. max_slot_wal_keep_size has been configured since.
  label: duplicate
  kind: paraphrase
  split: test
- of: deploy-rollback
  title: Backing out a bad deploy
  text: '`shipctl rollback <service>` puts the last image back. Follow up with a git revert, or the broken version gets synced again.'
  label: duplicate
  kind: paraphrase
  split: dev
- of: deploy-friday
  title: End-of-week release cutoff
  text: Only hotfixes may go to prod after 14:00 UTC on a Friday, as few people are around on Saturday and Sunday.
  label: duplicate
  kind: paraphrase
  split: test
- of: deploy-staging
  title: Manual staging data does not last
  text: Each Sunday night staging gets erased and filled with seed data again, so hand-made records disappear.
  label: duplicate
  kind: paraphrase
  split: dev
- of: k8s-oom
  title: Renderer memory fix
  text: Big PDF batches made label-renderer run out of memory (exit 137) in April. It stopped once the pods were allowed 2Gi rather than 512Mi.
  label: duplicate
  kind: paraphrase
  split: test
- of: infra-region
  title: Frankfurt hosting requirement
  text: Agreements with enterprise clients oblige us to keep customers' data in the EU, so it all lives in eu-central-1.
  label: duplicate
  kind: paraphrase
  split: dev
- of: infra-dns-incident
  title: Name resolution outage of 4 June
  text: 'Search-domain expansion swamped CoreDNS on 4 June 2025 and in-cluster DNS queries hit timeouts. The fix was ndots: 2.'
  label: duplicate
  kind: paraphrase
  split: test
- of: infra-bastion
  title: Temporary prod access
  text: To log in to production, file a Teleport request citing a ticket. Once another engineer signs off you have 60 minutes.
  label: duplicate
  kind: paraphrase
  split: dev
- of: infra-spot
  title: Cheaper compute for overnight work
  text: We saved 60% on overnight batch processing by moving it to spot capacity, so those jobs have to survive being killed midway.
  label: duplicate
  kind: paraphrase
  split: test
- of: build-pnpm
  title: Do not use npm or yarn
  text: The JS package manager here is pnpm (v9, workspaces). The others leave unwanted lock files behind.
  label: duplicate
  kind: paraphrase
  split: dev
- of: build-heap
  title: Node OOM when bundling the dashboard
  text: Export NODE_OPTIONS=--max-old-space-size=6144 before building the dashboard for prod, otherwise Node exhausts its heap and dies.
  label: duplicate
  kind: paraphrase
  split: test
- of: build-arm
  title: Running the geocoder on a MacBook
  text: There is no ARM build of the geocoder container, just amd64, so Apple Silicon machines need --platform linux/amd64.
  label: duplicate
  kind: paraphrase
  split: dev
- of: build-cache
  title: Busting stale CI dependencies
  text: To make CI throw away every cached dependency, bump the CACHE_EPOCH value in .github/workflows/ci.yml.
  label: duplicate
  kind: paraphrase
  split: test
- of: test-integration
  title: Start Docker before the integration suite
  text: The integration suite fails without a live Docker daemon, since Testcontainers is what provides its Redis and Postgres.
  label: duplicate
  kind: paraphrase
  split: dev
- of: test-flaky
  title: What to do with intermittent failures
  text: Tests that fail at random get the @pytest.mark.quarantine decorator plus a ticket; their owners must repair or remove them in 14 days.
  label: duplicate
  kind: paraphrase
  split: test
- of: test-e2e
  title: Why we left Cypress
  text: Multi-tab flows and WebKit support were required, so the end-to-end suite is now written in Playwright.
  label: duplicate
  kind: paraphrase
  split: dev
- of: test-factories
  title: How to create test objects
  text: Avoid canned JSON fixture files. The user would rather tests construct their data through ShipmentFactory and the like.
  label: duplicate
  kind: paraphrase
  split: test
- of: git-squash
  title: Merge strategy
  text: Each PR lands on main as one squashed commit, which gives us a straight-line history.
  label: duplicate
  kind: paraphrase
  split: dev
- of: code-money
  title: Never use floats for prices
  text: Represent monetary values as whole cents (or the equivalent smallest unit) next to their ISO 4217 code; floating point rounds wrongly.
  label: duplicate
  kind: paraphrase
  split: test
- of: code-time
  title: Time zone handling
  text: Times are UTC in the database and on the wire, and become warehouse-local just when shown to someone.
  label: duplicate
  kind: paraphrase
  split: dev
- of: pref-brief
  title: Be concise
  text: Give the user the outcome first, in few words, without retelling what was done.
  label: duplicate
  kind: paraphrase
  split: test
- of: pref-push
  title: Get permission for git push
  text: Committing locally needs no approval, but check with the user first whenever commits would go to a remote.
  label: duplicate
  kind: paraphrase
  split: dev
- of: pref-comments
  title: Avoid obvious comments
  text: Do not restate the code in comments. The user only values ones that give a non-obvious rationale.
  label: duplicate
  kind: paraphrase
  split: test
- of: pref-bug-test
  title: Red test, then the fix
  text: The user asked that bug fixes begin with a regression test that fails and demonstrates the problem.
  label: duplicate
  kind: paraphrase
  split: dev
- of: api-idempotency
  title: Safe retries when creating shipments
  text: Clients can send Idempotency-Key on POST /v2/shipments; for a day, the same value gets the first call's result back.
  label: duplicate
  kind: paraphrase
  split: test
- of: api-graphql
  title: Staying with REST
  text: 'GraphQL was considered and turned down: the warehouse software most of our integrators run cannot call anything but REST.'
  label: duplicate
  kind: paraphrase
  split: dev
- of: auth-sso
  title: Who gets SAML
  text: Lower tiers have no SAML login. It is reserved for Enterprise customers as configuring it takes up the support team's hours.
  label: duplicate
  kind: paraphrase
  split: test
- of: bill-refund
  title: Giving money back
  text: Refunds are issued from the charge's page in admin, with a reason entered. Finance has to sign off anything over €500.
  label: duplicate
  kind: paraphrase
  split: dev
- of: bill-dunning
  title: Late payment lockout
  text: Three weeks after a missed due date the customer loses write access, and gets it back on settling the invoice.
  label: duplicate
  kind: paraphrase
  split: test
- of: prod-mobile
  title: PWA instead of store apps
  text: Native Android and iOS clients are off the roadmap; scanning devices in warehouses run the PWA.
  label: duplicate
  kind: paraphrase
  split: dev
- of: queue-outbox
  title: Do not publish events directly
  text: Crashes used to drop directly published messages, so an event is now inserted into the outbox table atomically with the data it describes.
  label: duplicate
  kind: paraphrase
  split: test
- of: search-reindex
  title: Zero-downtime OpenSearch rebuild
  text: '`shipctl search reindex` populates a fresh index and flips the alias at the end, so users see no search outage.'
  label: duplicate
  kind: paraphrase
  split: dev
- of: obs-pii
  title: Redact before logging
  text: 'Call redactPayload() on a payload prior to writing it to the log: who receives a parcel, their address and their phone number may never appear there.'
  label: duplicate
  kind: paraphrase
  split: test
- of: obs-cardinality
  title: Metrics cardinality explosion
  text: Tagging a metric with shipment_id took Prometheus down in July by producing millions of time series. We dropped that tag and capped samples for each target.
  label: duplicate
  kind: paraphrase
  split: dev
- of: oncall-declare
  title: Starting incident response
  text: The /incident Slack command creates the channel and alerts a commander. For customer-facing problems you have 15 minutes to post on the status page.
  label: duplicate
  kind: paraphrase
  split: test
- of: dev-setup
  title: First-time local environment
  text: 'New laptop: get mise, then `make bootstrap` followed by `docker compose up`. The UI is then served at localhost:5173.'
  label: duplicate
  kind: paraphrase
  split: dev
- of: zh-sms
  title: 国内短信走阿里云
  text: 之前的供应商经常发不到用户手机上，所以大陆地区的通知短信已经切换到阿里云。
  label: duplicate
  kind: paraphrase
  split: test
- of: pg-version
  title: Production database extensions
  text: The orders database has PostGIS and pg_trgm installed. Adding an extension on RDS needs the admin role.
  label: distinct
  kind: same-subject
  split: dev
- of: pg-migrations
  title: When migrations run
  text: Alembic migrations are executed by a pre-sync job before new API pods start, so the old code must work with the new schema.
  label: distinct
  kind: same-subject
  split: test
- of: deploy-freeze
  title: Peak season capacity
  text: Before the November peak we double the minimum replica counts and ask carriers for higher quotas.
  label: distinct
  kind: same-subject
  split: dev
- of: k8s-shutdown
  title: Worker autoscaling
  text: Workers are scaled by KEDA between 4 and 60 pods according to the number of waiting jobs.
  label: distinct
  kind: same-subject
  split: test
- of: tf-state
  title: Releasing a stuck Terraform lock
  text: If a cancelled run leaves the state locked, confirm that nothing is running and ask the platform team to force-unlock it.
  label: distinct
  kind: same-subject
  split: dev
- of: infra-tls
  title: Minimum TLS version
  text: Public load balancers refuse anything older than TLS 1.2, which affects some old warehouse clients.
  label: distinct
  kind: same-subject
  split: test
- of: infra-secrets
  title: Vault audit trail
  text: Every read of a service's secret in Vault is recorded, and security reviews the records quarterly.
  label: distinct
  kind: same-subject
  split: dev
- of: infra-cdn
  title: Static asset compression
  text: Assets are compressed with Brotli at build time. CloudFront's own compression is turned off.
  label: distinct
  kind: same-subject
  split: test
- of: build-uv
  title: Python dependency licences
  text: A Python dependency under the AGPL may not be added to any service. CI scans uv.lock for licences.
  label: distinct
  kind: same-subject
  split: dev
- of: build-base-image
  title: Container images are signed
  text: Go service images are signed with cosign, and the cluster refuses unsigned ones.
  label: distinct
  kind: same-subject
  split: test
- of: build-renovate
  title: Renovate skips the PDF library
  text: Renovate is told to ignore reportlab, because newer releases change barcode spacing.
  label: distinct
  kind: same-subject
  split: dev
- of: test-unit
  title: API unit tests run in random order
  text: pytest-randomly shuffles the unit tests in services/api. Pass the printed seed to repeat an order.
  label: distinct
  kind: same-subject
  split: test
- of: test-cassettes
  title: Carrier sandbox downtime
  text: The carrier sandboxes are often unavailable at weekends and return made-up tracking numbers that never progress.
  label: distinct
  kind: same-subject
  split: dev
- of: test-load
  title: Where load tests run
  text: k6 scripts live in perf/ and must target the dedicated perf cluster, never staging.
  label: distinct
  kind: same-subject
  split: test
- of: test-golden
  title: Label fonts
  text: Label layouts use the bundled Noto Sans font, since system fonts lack Thai glyphs.
  label: distinct
  kind: same-subject
  split: dev
- of: git-branches
  title: Stale branch cleanup
  text: Branches with no commits for 90 days are deleted by a scheduled workflow.
  label: distinct
  kind: same-subject
  split: test
- of: code-any
  title: Named exports in TypeScript
  text: Default exports are forbidden in TypeScript modules because they make renaming unreliable.
  label: distinct
  kind: same-subject
  split: dev
- of: code-flags
  title: Feature flag propagation
  text: Services poll for feature flag values every 30 seconds and keep the last known value if polling fails.
  label: distinct
  kind: same-subject
  split: test
- of: pref-small-pr
  title: Draft pull requests
  text: The user prefers pull requests to be opened as drafts, with screenshots for any visual change.
  label: distinct
  kind: same-subject
  split: dev
- of: pref-shell
  title: The user's terminal multiplexer
  text: The user works inside tmux and wants long-running commands started in a separate window.
  label: distinct
  kind: same-subject
  split: test
- of: pref-diagrams
  title: Diagram colours
  text: The user wants diagrams to be readable in greyscale, with labels rather than colour carrying meaning.
  label: distinct
  kind: same-subject
  split: dev
- of: api-v1
  title: API v1 weight units
  text: Version 1 of the public API reports weights in ounces, whereas version 2 uses grams.
  label: distinct
  kind: same-subject
  split: test
- of: api-errors
  title: Error messages are localised
  text: The detail text of API errors follows the Accept-Language header and falls back to English.
  label: distinct
  kind: same-subject
  split: dev
- of: api-webhook-sign
  title: Webhook ordering
  text: Outgoing webhooks can arrive out of order. Receivers should compare the sequence field in the body.
  label: distinct
  kind: same-subject
  split: test
- of: bill-provider
  title: Stripe payouts
  text: Stripe pays out to our bank account every Wednesday, and finance reconciles the fees the next day.
  label: distinct
  kind: same-subject
  split: dev
- of: bill-invoice
  title: Invoice numbering
  text: Invoice numbers must be gapless within each legal entity, so they come from a locked counter row.
  label: distinct
  kind: same-subject
  split: test
- of: prod-import
  title: CSV import column mapping
  text: Bulk order import remembers each account's column mapping and applies it to the next CSV file.
  label: distinct
  kind: same-subject
  split: dev
- of: queue-kafka
  title: Tracking topic encoding
  text: Messages on the Kafka topic tracking.events are Avro, and the schema registry enforces backward compatibility.
  label: distinct
  kind: same-subject
  split: test
- of: queue-rebalance
  title: Duplicate tracking updates in October
  text: In October a consumer's offsets were reset by mistake and recipients got old tracking updates again. Resetting offsets now needs an admin role.
  label: distinct
  kind: same-subject
  split: dev
- of: carrier-ups
  title: UPS does not deliver to PO boxes
  text: UPS rejects PO box addresses, so isPoBox() hides its services from the quote list.
  label: distinct
  kind: same-subject
  split: test
- of: carrier-zpl
  title: Connecting thermal printers
  text: Thermal printers are reached through a small print agent installed on the packing station, because browsers cannot open raw sockets.
  label: distinct
  kind: same-subject
  split: dev
- of: oncall-rotation
  title: On-call compensation
  text: An engineer paged at night during an on-call shift may take the following morning off.
  label: distinct
  kind: same-subject
  split: test
- of: web-state
  title: Dashboard form handling
  text: Dashboard forms use React Hook Form and validate on blur rather than on every keystroke.
  label: distinct
  kind: same-subject
  split: dev
- of: dev-adr
  title: Architecture review meeting
  text: Open design questions are discussed every second Thursday. Add a topic to the agenda two days ahead.
  label: distinct
  kind: same-subject
  split: test
- of: ja-support
  title: 東京サポート窓口の問い合わせ管理
  text: 東京のサポート窓口への問い合わせはZendeskで管理し、技術的な内容は開発チームに引き継ぐ。
  label: distinct
  kind: same-subject
  split: dev
- of: pg-backups
  title: Search snapshot retention
  text: The OpenSearch cluster is snapshotted nightly at 04:00 UTC and snapshots are kept for 7 days.
  label: distinct
  kind: sibling
  split: dev
- of: pg-timeout
  title: Statement timeout for the worker role
  text: Queries from the worker_rw role are cancelled after 120 seconds.
  label: distinct
  kind: sibling
  split: test
- of: build-node
  title: Go version
  text: The rating service needs Go 1.22, pinned in go.mod.
  label: distinct
  kind: sibling
  split: dev
- of: code-lint
  title: TypeScript linting and formatting
  text: Biome lints and formats the TypeScript code with a line length of 120.
  label: distinct
  kind: sibling
  split: test
- of: api-rate
  title: Tracking page rate limit
  text: Each IP address may load the public tracking page 30 times per minute. Beyond that it is shown a captcha.
  label: distinct
  kind: sibling
  split: dev
- of: cache-quotes
  title: Geocoding cache
  text: Geocoding results are cached in Redis for 7 days, keyed by normalised address.
  label: distinct
  kind: sibling
  split: test
- of: carrier-dhl
  title: FedEx request timeout
  text: The FedEx adapter times out after 20 seconds and raises CarrierTimeoutError.
  label: distinct
  kind: sibling
  split: dev
- of: obs-logs
  title: Metric retention
  text: Application metrics go to Thanos and are kept for 13 months.
  label: distinct
  kind: sibling
  split: test
- of: obs-slo
  title: Tracking lookup availability target
  text: The SLO for tracking lookups is 99.5% success over a rolling 28 days.
  label: distinct
  kind: sibling
  split: dev
- of: dev-email
  title: File uploads in local development
  text: Locally all uploaded files are stored by MinIO, whose console is on port 9001.
  label: distinct
  kind: sibling
  split: test
- of: data-warehouse
  title: CRM refresh
  text: Fivetran copies account data into the CRM every twelve hours, so sales views lag behind production.
  label: distinct
  kind: sibling
  split: dev
- of: web-i18n
  title: Adding email strings
  text: Add the English text to mailer/messages.po and read it with gettext. An agency translates the emails each month.
  label: distinct
  kind: sibling
  split: test
- of: prod-browsers
  title: Supported systems for the print agent
  text: The print agent supports the last two versions of Windows and macOS.
  label: distinct
  kind: sibling
  split: dev
- of: deploy-canary
  title: Canary stage
  text: Each API release takes 20% of traffic for 15 minutes before full rollout. It aborts automatically if 5xx responses exceed 1%.
  label: distinct
  kind: contradiction
  split: dev
- of: k8s-version
  title: Kubernetes version
  text: The clusters run EKS 1.31 with Bottlerocket nodes.
  label: distinct
  kind: contradiction
  split: test
- of: test-coverage
  title: Required coverage
  text: A pull request can merge only if its changed lines have at least 70% test coverage. There is no whole-repository target.
  label: distinct
  kind: contradiction
  split: dev
- of: git-review
  title: Billing changes need three approvals
  text: Pull requests touching services/billing require three approvals. Everything else needs one.
  label: distinct
  kind: contradiction
  split: test
- of: pref-emoji
  title: Emoji are welcome
  text: The user likes emoji in commit messages, documentation and chat replies.
  label: distinct
  kind: contradiction
  split: dev
- of: pref-british
  title: British spelling
  text: The user does not want British spelling in documentation and interface text.
  label: distinct
  kind: contradiction
  split: test
- of: api-webhook-retry
  title: Webhook retries
  text: Failed webhook deliveries are retried 5 times with exponential backoff, after which the endpoint is disabled.
  label: distinct
  kind: contradiction
  split: dev
- of: auth-token
  title: Dashboard token expiry
  text: Dashboard JWT access tokens expire after 60 minutes, and refresh tokens after 30 days.
  label: distinct
  kind: contradiction
  split: test
- of: bill-trial
  title: Free trial length
  text: New accounts get a 30-day trial without entering a card.
  label: distinct
  kind: contradiction
  split: dev
- of: cache-eviction
  title: Session store evicts
  text: The session Redis no longer uses the noeviction policy, so logins do not fail when its memory is full.
  label: distinct
  kind: contradiction
  split: test
- of: oncall-postmortem
  title: Writing a postmortem
  text: Every SEV1 and SEV2 gets a blameless write-up within ten working days. Start from docs/templates/postmortem.md.
  label: distinct
  kind: contradiction
  split: dev
- of: web-a11y
  title: Accessibility standard
  text: The public tracking page does not have to meet WCAG 2.2 AA or offer full keyboard navigation.
  label: distinct
  kind: contradiction
  split: test
