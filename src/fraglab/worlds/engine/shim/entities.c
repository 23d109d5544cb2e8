/* Lists the items and missiles that a player could see, for a replay. */
#include <string.h>

#include "shim.h"

/* In an entity, by byte: */
enum { TYPE = 4, STATE_FLAGS = 8, VELOCITY = 36, MODEL = 160, IS_DROPPED = 164, WEAPON_OF = 192 };
enum { PATH_KIND = 12, PATH_START_MS = 16, IS_LINKED = 416, ORIGIN = 488 };
enum { FALLING = 5, GRAVITY = 800 };
enum { ITEM_TYPE = 2, MISSILE_TYPE = 3, HIDDEN = 128 };

struct entity {
    int16_t type, model, weapon, unused;
    float origin[3], velocity[3];
};

struct entities entities;

static int32_t word(const char *entity, int offset) { return *(const int32_t *)(entity + offset); }

bool is_placed_item(int32_t number) {
    const char *own = entities.rows + number * entities.stride;
    return word(own, TYPE) == ITEM_TYPE && !word(own, IS_DROPPED);
}

/* Fills `data` with those from `first` on; the rest is zeros. Gives where to go on, or 0. */
int32_t list_entities(int32_t first, char *data) {
    size_t used = 0;
    memset(data, 0, DATA_BYTES);
    for (int32_t number = first; number < entities.count; number++) {
        const char *own = entities.rows + number * entities.stride;
        struct entity entity = {
            .type = word(own, TYPE), .model = word(own, MODEL), .weapon = word(own, WEAPON_OF)};
        bool shows = word(own, IS_LINKED) && !(word(own, STATE_FLAGS) & HIDDEN);
        if (!shows || (entity.type != ITEM_TYPE && entity.type != MISSILE_TYPE))
            continue;
        if (used + sizeof entity > DATA_BYTES)
            return number;
        memcpy(entity.origin, own + ORIGIN, sizeof entity.origin);
        memcpy(entity.velocity, own + VELOCITY, sizeof entity.velocity);
        if (word(own, PATH_KIND) == FALLING) /* the game keeps the velocity of its last bounce */
            entity.velocity[2] -= GRAVITY * (question.time_ms - word(own, PATH_START_MS)) / 1000.f;
        memcpy(data + used, &entity, sizeof entity);
        used += sizeof entity;
    }
    return 0;
}
