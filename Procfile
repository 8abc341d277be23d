web: env HOST=0.0.0.0 onereel web
worker: onereel worker
