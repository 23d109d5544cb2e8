/* The engine loads this as its game. It loads the real game, and watches the calls both ways. */
#include "shim.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INIT = 0, SHUTDOWN = 1, CLIENT_CONNECT = 2, RUN_FRAME = 8 }; /* from the engine to the game */
enum { /* from the game to the engine */
    PRINT = 0,
    FAIL = 1,
    REGISTER_SETTING = 3,
    WRITE_SETTING = 5,
    READ_SETTING = 6,
    READ_TEXT_SETTING = 7,
    WRITE_FILE = 12,
    LOCATE_DATA = 15,
    SET_CONFIG_STRING = 18,
    LINK_ENTITY = 30,
    ALLOCATE_BOT = 34,
    BOT_COMMAND = 211,
    BOT_VIEW = 420,
    ALLOCATE_CHAT = 507,
    QUEUE_MESSAGE = 509,
    SEND_CHAT = 516,
    ALLOCATE_GOALS = 546,
    MOVE_TO_GOAL = 549,
    LOOK_AHEAD = 554,
    ALLOCATE_MOVES = 555,
    CHOOSE_WEAPON = 558,
    ALLOCATE_WEAPONS = 561,
};
enum { RED_SCORE = 6, BLUE_SCORE = 7, FLAG_STATUS = 23, PLAYERS = 544 }; /* config strings */
enum { CHAT_MESSAGE = 1 };
enum override {
    WEAPONS = 1,
    LONG_TERM_ITEMS = 2,
    DETOURS = 4,
    ORDERS = 8,
    SHARES_ITEMS = 16,
    POSTS = 32,
    COMBAT = 64,
};

typedef intptr_t (*system_call)(intptr_t number, ...);

static system_call engine;
static intptr_t (*game)(int command, ...);
static int32_t wake_ms;

intptr_t call_engine(intptr_t number, const intptr_t *a) {
    return engine(number, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11],
                  a[12], a[13], a[14]);
}

static void tell(enum topic topic, const char *text) {
    if (!link_is_ready())
        return;
    snprintf(question.data, DATA_BYTES, "%s", text);
    describe_players();
    question.extra_count = 0;
    ask(topic, NULL, 0);
}

/* The client that owns a handle, if fraglab has taken over that decision. Otherwise -1. */
#define DELEGATE(handle, value, override) delegate(offsetof(struct bot, handle), value, override)
static int delegate(size_t handle, int32_t value, enum override override) {
    for (int client = 0; client < clients.count; client++)
        if (bots[client].overrides & override && *(int32_t *)((char *)&bots[client] + handle) == value)
            return link_is_ready() ? client : -1;
    return -1;
}

/* A player can make the console print anything, but each line of the log begins with the game's
 * own words, after its clock. */
static void read_log(const char *line) {
    line += strspn(line, " 0123456789:");
    bool is_death = !strncmp(line, "Kill: ", 6);
    if (is_death || !strncmp(line, "Item: ", 6))
        tell(LOG, line);
    if (is_death) /* it may end the match */
        wake_ms = 0;
}

static void welcome(int client) {
    if (client >= 0) {
        clients.joining = client;
        bots[client] = (struct bot){0};
    }
}

static intptr_t choose_weapon(const intptr_t *a) {
    int32_t own = call_engine(CHOOSE_WEAPON, a);
    int client = DELEGATE(weapons, a[0], WEAPONS);
    if (client < 0)
        return own;
    describe_bot(client, a[1]);
    question.value = own;
    int32_t choice = ask_for_choice(WEAPON, NULL, 0);
    return choice == PASS ? own : choice;
}

static intptr_t choose_goal(intptr_t number, const intptr_t *a) {
    bool is_detour = number == CHOOSE_NEARBY_ITEM;
    int client = DELEGATE(goals, a[0], is_detour ? DETOURS : LONG_TERM_ITEMS);
    int32_t chose =
        client < 0 ? PASS : choose_item(client, a, is_detour, bots[client].overrides & SHARES_ITEMS);
    return chose == PASS ? call_engine(number, a) : chose;
}

static intptr_t choose_detour(intptr_t *a) {
    int client = DELEGATE(goals, a[0], POSTS);
    note_detour(client, false);
    a[4] = steer(client, a[4]);
    int32_t chose = choose_goal(CHOOSE_NEARBY_ITEM, a);
    note_detour(client, chose);
    return chose;
}

static void note_heading(int32_t moves, const struct goal *goal) {
    for (int client = 0; goal && client < clients.count; client++) {
        if (bots[client].moves == moves) {
            memcpy(bots[client].heading.goal, goal->origin, sizeof goal->origin);
            bots[client].heading.time_ms = question.time_ms;
        }
    }
}

static void note_config_string(int32_t index, const char *text) {
    if (index == RED_SCORE || index == BLUE_SCORE)
        question.scores[index - RED_SCORE] = atoi(text);
    if (is_client(index - PLAYERS))
        clients.is_connected[index - PLAYERS] = *text;
    if (index == FLAG_STATUS && strlen(text) == 2) {
        for (int side = 0; side < 2; side++)
            question.flags[side] = text[side] - '0';
        tell(FLAGS, "");
        wake_ms = 0;
    }
}

static intptr_t intercept(intptr_t number, ...) {
    intptr_t a[MAX_ARGUMENTS];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        a[i] = va_arg(list, intptr_t);
    va_end(list);

    if (blow.damage)
        count_blow();
    switch ((int32_t)number) {
    case PRINT:
        if (note_blow((const char *)a[0]))
            return 0;
        break;
    case REGISTER_SETTING: /* fraglab fills the server, so the game must not learn the number */
        if (!strcmp((const char *)a[1], "bot_minplayers"))
            a[1] = AT("fraglab_no_minplayers");
        break;
    case CHOOSE_WEAPON:
        return choose_weapon(a);
    case CHOOSE_LONG_TERM_ITEM:
        return choose_goal(number, a);
    case CHOOSE_NEARBY_ITEM:
        return choose_detour(a);
    case MOVE_TO_GOAL:
        a[2] = steer(DELEGATE(moves, a[1], POSTS), a[2]);
        note_heading(a[1], (const struct goal *)a[2]);
        break;
    case LOOK_AHEAD:
        a[1] = steer(DELEGATE(moves, a[0], POSTS), a[1]);
        break;
    case QUEUE_MESSAGE: /* a bot that fraglab leads hears no other orders */
        if ((int32_t)a[1] == CHAT_MESSAGE && DELEGATE(chat, a[0], ORDERS) >= 0)
            return 0;
        break;
    case SEND_CHAT: /* and gives none */
        if (DELEGATE(chat, a[0], ORDERS) >= 0)
            return 0;
        break;
    case BOT_VIEW:
        replace_view(a[0], (float *)a[1]);
        break;
    case BOT_COMMAND:
        a[1] = AT(command_of(a[0], (const void *)a[1], bots[(int32_t)a[0]].overrides & COMBAT));
        break;
    case ALLOCATE_BOT: {
        int32_t client = call_engine(number, a);
        welcome(client);
        return client;
    }
    case ALLOCATE_CHAT:
        return bots[clients.joining].chat = call_engine(number, a);
    case ALLOCATE_GOALS:
        return bots[clients.joining].goals = call_engine(number, a);
    case ALLOCATE_MOVES:
        return bots[clients.joining].moves = call_engine(number, a);
    case ALLOCATE_WEAPONS:
        return bots[clients.joining].weapons = call_engine(number, a);
    case LOCATE_DATA:
        entities = (struct entities){(const char *)a[0], (int32_t)a[2], a[1]};
        clients.states = (const char *)a[3];
        clients.stride = (int32_t)a[4];
        clients.count = ENGINE(READ_SETTING, AT("sv_maxclients"));
        break;
    case LINK_ENTITY:
        note_link((const char *)a[0]);
        break;
    case SET_CONFIG_STRING:
        note_config_string(a[0], (const char *)a[1]);
        break;
    case WRITE_FILE:
        read_log((const char *)a[0]);
        break;
    case FAIL:
        tell(GAME_ERROR, (const char *)a[0]);
        break;
    }
    return call_engine(number, a);
}

static int32_t tell_of_frame(void) {
    static struct entity listed[MAX_ENTITIES];
    if (!link_is_ready())
        return PASS;
    describe_players();
    memset(clients.tallies, 0, sizeof clients.tallies);
    question.data[0] = '\0';
    question.extra_count = list_entities(listed);
    return ask(FRAME, listed, question.extra_count * sizeof *listed);
}

/* The answer is when to ask again, and brings a briefing. */
static void end_frame(void) {
    if (question.time_ms < wake_ms)
        return;
    int32_t answer = tell_of_frame();
    if (answer == PASS) {
        question.missed_frames++;
        return;
    }
    wake_ms = answer;
    clients.controls_expire_ms = question.time_ms + CONTROLS_LAST_MS;
    struct briefing briefing;
    memcpy(&briefing, reply.data, sizeof briefing);
    set_posts(briefing.posts);
    for (int client = 0; client < clients.count; client++) {
        bots[client].overrides = briefing.overrides[client];
        bots[client].post = briefing.post[client];
        bots[client].controls = briefing.controls[client];
    }
}

/* A new map makes the engine forget which one is next, whoever asked for it. */
static void keep_rotation(int command) {
    static char next[DATA_BYTES];
    if (command == SHUTDOWN)
        ENGINE(READ_TEXT_SETTING, AT("nextmap"), AT(next), sizeof next);
    else if (command == INIT && *next)
        ENGINE(WRITE_SETTING, AT("nextmap"), AT(next));
}

/* Called for each map. The game expects to start from zeros, so it is loaded afresh. */
__attribute__((visibility("default"))) void dllEntry(system_call to_engine) {
    static void *module;
    if (module)
        dlclose(module);
    module = dlopen(getenv("FRAGLAB_GAME"), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    void (*enter)(system_call) = module ? dlsym(module, "dllEntry") : NULL;
    game = enter ? dlsym(module, "vmMain") : NULL;
    if (!game) {
        fprintf(stderr, "Sys_Error: %s\n", dlerror());
        exit(1);
    }
    engine = to_engine;
    memset(bots, 0, sizeof bots);
    memset(&clients, 0, sizeof clients);
    question.game++;
    question.flags[0] = question.flags[1] = question.scores[0] = question.scores[1] = 0;
    wake_ms = 0;
    enter(intercept);
}

__attribute__((visibility("default"))) intptr_t vmMain(int command, int a, int b, int c) {
    if (command == INIT || command == RUN_FRAME)
        question.time_ms = a;
    if (command == INIT)
        b = atoi(getenv("FRAGLAB_SEED")) + question.game;
    keep_rotation(command);
    if (command == CLIENT_CONNECT)
        welcome(a);
    intptr_t result = game(command, a, b, c);
    if (blow.damage)
        count_blow();
    if (command == RUN_FRAME)
        end_frame();
    return result;
}
