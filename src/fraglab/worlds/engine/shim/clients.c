/* What the game's own records say of its players. */
#include <string.h>

#include "shim.h"

enum { TRACE = 24, SOLID = 1 };
enum { WATCHING = 3, FREE = 4 }; /* teams */
enum { ENEMY_DISTANCE = 200, ENEMY_HEIGHT = 201 }; /* in an inventory */
enum { CROUCHING = 1 };    /* a move flag */
enum { FOLLOWING = 4096 }; /* another: this is a spectator's copy of another's record */
enum { SLACK = 64 }; /* those are up to a tenth of a second old */

struct bot bots[MAX_CLIENTS];
struct clients clients;

const int32_t *state_of(int client) {
    return (const int32_t *)(clients.states + client * clients.stride);
}

bool is_client(int32_t entity) { return entity >= 0 && entity < clients.count; }

bool is_carrying(int client) { return state_of(client)[RED_FLAG] || state_of(client)[BLUE_FLAG]; }

bool is_within(int client, const float *spot, float distance) {
    float origin[3], square = 0;
    memcpy(origin, &state_of(client)[ORIGIN], sizeof origin);
    for (int axis = 0; axis < 3; axis++)
        square += (origin[axis] - spot[axis]) * (origin[axis] - spot[axis]);
    return square < distance * distance;
}

/* The game has 0 both for a player without a team and for an empty slot. We keep it for those. */
static int32_t team_of(int client) {
    const int32_t *state = state_of(client);
    bool has_entered = clients.is_connected[client] && state[SPAWN_COUNT];
    return !state[TEAM] && has_entered ? FREE : state[TEAM];
}

static bool is_playing(int client) {
    int32_t team = team_of(client);
    return team && team != WATCHING && !(state_of(client)[MOVE_FLAGS] & FOLLOWING);
}

bool are_teammates(int client, int entity) {
    return client == entity ||
           (is_client(entity) && team_of(entity) == team_of(client) && team_of(client) != FREE);
}

static bool has_clear_line(int client, const float *from, int other, const float *to) {
    float top = state_of(other)[MOVE_FLAGS] & CROUCHING ? 15 : 31, bottom = -23;
    const float heights[] = {top, (top + bottom) / 2, bottom};
    for (int line = 0; line < 3; line++) {
        float eye[3] = {from[0], from[1], from[2] + state_of(client)[EYE_HEIGHT]};
        float point[3] = {to[0], to[1], to[2] + heights[line]};
        struct {
            int32_t solidity[2];
            float fraction, rest[11];
        } trace;
        ENGINE(TRACE, AT(&trace), AT(eye), 0, 0, AT(point), client, SOLID);
        if (trace.fraction >= 1)
            return true;
    }
    return false;
}

/* The inventory does not say whom a bot fights, only how far off, and it knows through walls. */
static int enemy_in_sight(int client) {
    float own[3], other[3];
    memcpy(own, &state_of(client)[ORIGIN], sizeof own);
    for (int enemy = 0; enemy < clients.count; enemy++) {
        if (state_of(enemy)[HEALTH] <= 0 || !is_playing(enemy) || are_teammates(client, enemy))
            continue;
        memcpy(other, &state_of(enemy)[ORIGIN], sizeof other);
        float x = other[0] - own[0], y = other[1] - own[1], square = x * x + y * y;
        float far = question.inventory[ENEMY_DISTANCE] + SLACK, near = far - 2 * SLACK;
        float rise = other[2] - own[2] - question.inventory[ENEMY_HEIGHT];
        bool fits = square < far * far && (near < 0 || square > near * near);
        if (fits && rise * rise < SLACK * SLACK && has_clear_line(client, own, enemy, other))
            return enemy;
    }
    return -1;
}

/* Nobody moves while the bots think, so only a frame's first question describes the players. */
void describe_asker(int client) {
    question.client = client;
    question.player_count = question.extra_count = 0;
    if (clients.described_ms != question.time_ms)
        describe_players();
}

void describe_bot(int client, intptr_t inventory) {
    describe_asker(client);
    memcpy(question.inventory, (void *)inventory, sizeof question.inventory);
    question.enemy = enemy_in_sight(client);
}

void describe_players(void) {
    for (int client = 0; client < clients.count; client++) {
        struct player *player = &question.players[client];
        player->chat = bots[client].chat;
        player->heading = bots[client].heading;
        player->hurt_carrier_ms = clients.hurt_carrier_ms[client];
        player->tally = clients.tallies[client];
        memcpy(player->command, bots[client].command, sizeof player->command);
        memcpy(player->state, state_of(client), sizeof player->state);
        player->state[TEAM] = team_of(client);
    }
    question.player_count = clients.count;
}

int32_t ask_for_choice(enum topic topic, const void *extras, size_t extra_bytes) {
    clients.described_ms = question.time_ms;
    return ask(topic, extras, extra_bytes);
}
