# FORUMBRIDGE_DOMAIN=mj.example.org docker compose -f deploy/compose.yaml up -d --build
name: forumbridge

services:
  forumbridge:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      FORUMBRIDGE_PUBLIC_URL: https://${FORUMBRIDGE_DOMAIN:?set it to the name of this server}
    volumes:
      - campaign:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    stop_grace_period: 90s
    restart: unless-stopped

  proxy:
    image: caddy:2
    command: caddy reverse-proxy --from ${FORUMBRIDGE_DOMAIN} --to forumbridge:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data
    restart: unless-stopped

volumes:
  campaign:
  certificates:
