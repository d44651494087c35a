# From the project's root, with your settings in .env:
#   docker compose -f deploy/compose.yaml up -d
# With voice notes:
#   EXTRAS=voice docker compose -f deploy/compose.yaml up -d --build
# Add --profile libretranslate or --profile ollama for those; docs/operating.md has their settings.
name: starling

services:
  starling:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        EXTRAS: ${EXTRAS:-}
    env_file: ../.env
    environment:
      STARLING_DATA_DIR: /data
      STARLING_MODELS_DIR: /models
    volumes:
      - data:/data
      - models:/models
    tmpfs:
      - /tmp
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped
    stop_grace_period: 30s

  libretranslate:
    profiles: [libretranslate]
    image: libretranslate/libretranslate:v1.9.6
    environment:
      LT_LOAD_ONLY: ${LT_LOAD_ONLY:-en,de,es,fr}
    volumes:
      - libretranslate:/home/libretranslate/.local
    restart: unless-stopped

  ollama:
    profiles: [ollama]
    image: ollama/ollama
    volumes:
      - ollama:/root/.ollama
    restart: unless-stopped

volumes:
  data:
  models:
  libretranslate:
  ollama:
