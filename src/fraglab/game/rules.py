"""Base Quake III's figures. Distances are map units, speeds are per second, times are in ms."""

from enum import IntEnum

from fraglab.compiled import Vec

FRAME_MS = 50
NEVER = 1 << 60
NOBODY = -1


class Side(IntEnum):
    RED = 0
    BLUE = 1


# The body
BOX_MIN = Vec(-15.0, -15.0, -24.0)
BOX_MAX = Vec(15.0, 15.0, 32.0)
EYE_HEIGHT = 26.0
CROUCH_DROP, CROUCHED_EYE_HEIGHT = 16.0, 12.0  # the first is what the box loses at the top
STEEPEST_PITCH = 87.0  # degrees

# Movement
RUN_SPEED = 320.0
GRAVITY = 800.0
JUMP_SPEED = 270.0
STEP_HEIGHT = 18.0
LONGEST_MOVE_MS = 66
WALKABLE_NORMAL_Z = 0.7
STOP_SPEED = 100.0
GROUND_FRICTION, WATER_FRICTION, FLIGHT_FRICTION = 6.0, 1.0, 3.0
GROUND_ACCELERATION, AIR_ACCELERATION = 10.0, 1.0
WATER_ACCELERATION, FLIGHT_ACCELERATION = 4.0, 8.0
SWIM_SCALE, WADE_SCALE, DUCK_SCALE = 0.5, 5 / 6, 0.25
SINK_SPEED = 60.0
WATER_JUMP_FORWARD, WATER_JUMP_UP, WATER_JUMP_MS = 200.0, 350.0, 2000
CORPSE_BRAKING = 20.0  # a frame, besides the ground's friction
HARD_LANDING_SPEED, LANDING_MS = 200.0, 250
TELEPORT_SPEED, TELEPORT_SLIDE_MS = 400.0, 160

# Health and damage
FULL_HEALTH = 100  # a handicap replaces it
SPAWN_HEALTH_BONUS = 25
SPAWN_LIFT, SPAWN_HEAD_START_MS = 9.0, 100  # a first step is that much longer, and slides
RESPAWN_MS = 1700
GIB_HEALTH = -40
CORPSE_MAX = Vec(15.0, 15.0, -8.0)
MAX_CORPSES, CORPSE_MS = 8, 6600  # of players who have come back since
MAX_AMMO = 200
ARMOUR_PROTECTION = 0.66
KNOCKBACK_PER_DAMAGE, MAX_KNOCKBACK_DAMAGE = 5.0, 200
QUAD_FACTOR = 3
HASTE_FACTOR = 1.3
HARD_FALL_SEVERITY, HARD_FALL_DAMAGE = 40.0, 5
WORST_FALL_SEVERITY, WORST_FALL_DAMAGE = 60.0, 10
LAVA_DAMAGE, SLIME_DAMAGE, BURN_MS = 30, 10, 700
BREATH_MS, MAX_DROWNING_DAMAGE = 12_000, 15

# Items and flags
ITEM_RADIUS = 15.0
REACH_MIN = Vec(-50.0, -36.0, -36.0)  # a player's origin less an item's, for a pickup
REACH_MAX = Vec(44.0, 36.0, 36.0)
DROP_LIFE_MS = 30_000
FIRST_POWERUP_MS = (30_000, 60_000)
GUARD_RADIUS = 1000.0  # kills this near a flag stand or a carrier earn a bonus
CARRIER_HURT_MS = 8000
