# `docker compose up` builds and starts Mopsi, and prints the one-time link. See docs/operating.md.
services:
  mopsi:
    build: .
    init: true
    restart: unless-stopped
    ports:
      - "127.0.0.1:8000:8000"  # "8000:8000" opens it to your network.
    environment:  # docs/settings.md lists every setting.
      MOPSI_HOSTS: localhost  # Add each name or address by which others reach it, with commas.
    volumes:
      - data:/data
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
