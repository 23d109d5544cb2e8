/* The shim stands between the engine and the game module. It puts the bots' questions to fraglab
 * and carries out the answers. It decides nothing. protocol.py mirrors the messages below. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* MAX_CLIENTS and the other sizes that are ours to choose come from protocol.py. */
enum { INVENTORY_SLOTS = 256, COMMAND_INTS = 6, PLAYER_STATE_INTS = 110 };

enum topic { WEAPON, ITEM, COMMAND, FRAME, LOG, FLAGS, GAME_ERROR, RESULT };
enum { PASS = -2 }; /* the answer that leaves it to the game */
enum { RELEASE = -1 }; /* a call that the shim answers itself */
enum { TOP_GOAL = 533, CHOOSE_LONG_TERM_ITEM = 535, CHOOSE_NEARBY_ITEM = 536, AREA_OF = 553 };
enum { GOAL_IS_ITEM = 1, GOAL_IS_DROPPED = 4 };
/* In a player's state: */
enum { MOVE_FLAGS = 3, ORIGIN = 5, DELTA_ANGLES = 14, EVENT_COUNT = 27, EVENTS = 28 };
enum { WEAPON_IN_HAND = 36, EYE_HEIGHT = 41, HEALTH = 46, TEAM = 65, SPAWN_COUNT = 66 };
enum { ATTACKER = 68, RED_FLAG = 85, BLUE_FLAG = 86 };

struct goal { /* the engine's own */
    float origin[3];
    int32_t area;
    float mins[3], maxs[3];
    int32_t entity, number, flags, info;
};

struct item {
    int32_t kind, dropped;
    int32_t travel_time, onward_time; /* to the item, and from there to the bot's goal */
    int32_t avoid_ms;
};

struct survey {
    int32_t goal_time;
    struct item items[MAX_ITEMS];
};

struct entity {
    int32_t type, model; /* a missile's model is its weapon */
    float origin[3], velocity[3];
};

struct tally { /* since the last frame that fraglab was told of */
    int32_t damage_dealt, damage_taken;
    int32_t shots[WEAPON_SLOTS], hits[WEAPON_SLOTS];
};

struct heading { /* where a bot last set out for, and when */
    float goal[3];
    int32_t time_ms;
};

struct player {
    int32_t chat; /* a bot's handle; 0 for a person */
    int32_t hurt_carrier_ms;
    int32_t command[COMMAND_INTS]; /* a bot's latest */
    int32_t state[PLAYER_STATE_INTS];
    struct heading heading;
    struct tally tally;
};

/* Only `player_count` players are sent. Then a survey, controls or a frame's entities. */
struct question {
    int32_t topic, game, time_ms;
    int32_t flags[2], scores[2];
    int32_t missed_frames;
    int32_t client;
    int32_t enemy; /* the client that it fights, if there is a clear line to that; or -1 */
    int32_t value; /* the game's own weapon, a detour's range, or a call's result */
    int32_t player_count, extra_count;
    union {
        int32_t inventory[INVENTORY_SLOTS];
        char data[DATA_BYTES];
    };
    struct player players[MAX_CLIENTS];
};

/* An answer, or a call to make in the engine before the answer comes. */
struct reply {
    int32_t is_call;
    int32_t value;    /* the answer, or the call's number */
    int32_t pointers; /* a bit for each argument that is an offset into `data` */
    int32_t arguments[MAX_ARGUMENTS];
    char data[DATA_BYTES];
};

struct post {
    float origin[3];
    float leash;
};

struct controls {
    uint8_t parts; /* a bit for each that counts */
    uint8_t buttons, weapon;
    int8_t moves[3];   /* forward, right and up */
    int16_t angles[2]; /* pitch and yaw */
};

/* The data of the answer to a frame. */
struct briefing {
    uint8_t overrides[MAX_CLIENTS];
    uint8_t post[MAX_CLIENTS]; /* 0 for none */
    struct post posts[MAX_POSTS];
    struct controls controls[MAX_CLIENTS];
};
_Static_assert(sizeof(struct briefing) <= DATA_BYTES, "a briefing must fit into a reply");
_Static_assert(offsetof(struct question, players) == PLAYERS_AT &&
                   sizeof(struct player) == PLAYER_BYTES && sizeof(struct entity) == ENTITY_BYTES &&
                   sizeof(struct survey) == SURVEY_BYTES && sizeof(struct reply) == REPLY_BYTES &&
                   sizeof(struct briefing) == BRIEFING_BYTES,
               "protocol.py lays out a message differently");

struct bot {
    int32_t chat, goals, moves, weapons; /* the engine's handles */
    int32_t detour;                      /* the item's number; 0 for none */
    int32_t last_area;
    int32_t command[COMMAND_INTS];
    struct heading heading;
    struct controls controls;
    uint8_t overrides, post;
};

/* link.c */
extern struct question question;
extern struct reply reply;
bool link_is_ready(void);
int32_t ask(enum topic topic, const void *extras, size_t extra_bytes);

/* entities.c */
extern struct entities {
    const char *rows;
    size_t stride;
    int32_t count;
} entities;
bool is_placed_item(int32_t number);
void note_link(const char *entity);
int32_t list_entities(struct entity listed[MAX_ENTITIES]);

/* tallies.c */
extern struct blow {
    int victim;
    int32_t damage; /* 0 once it is counted */
} blow;
bool note_blow(const char *text);
void count_blow(void);
void count_shot(int client);
void count_blast(int32_t owner, int32_t weapon);

/* controls.c */
void replace_view(int client, float own[3]);
const int32_t *command_of(int client, const void *own, bool may_adjust);

/* items.c */
int32_t choose_item(int client, const intptr_t *arguments, bool is_detour, bool shares_choice);

/* posts.c */
void set_posts(const struct post latest[MAX_POSTS]);
intptr_t steer(int client, intptr_t own_goal);
void note_detour(int client, bool has_one);

/* clients.c */
extern struct bot bots[MAX_CLIENTS];
extern struct clients {
    const char *states;
    size_t stride;
    int count;
    int joining; /* the handles allocated next are this client's */
    int32_t described_ms, controls_expire_ms;
    int32_t events_seen[MAX_CLIENTS], hurt_carrier_ms[MAX_CLIENTS];
    bool is_connected[MAX_CLIENTS];
    bool has_hurt[MAX_CLIENTS]; /* an enemy, with the shot that is under way */
    struct tally tallies[MAX_CLIENTS];
} clients;
const int32_t *state_of(int client);
bool is_client(int32_t entity);
bool is_carrying(int client);
bool is_within(int client, const float *spot, float distance);
bool are_teammates(int client, int entity);
void describe_asker(int client);
void describe_bot(int client, intptr_t inventory);
void describe_players(void);
int32_t ask_for_choice(enum topic topic, const void *extras, size_t extra_bytes);

/* shim.c */
intptr_t call_engine(intptr_t number, const intptr_t *arguments);

/* The engine reads every argument as pointer-sized. */
#define ENGINE(number, ...) call_engine(number, (intptr_t[MAX_ARGUMENTS]){__VA_ARGS__})
#define AT(pointer) ((intptr_t)(pointer))
