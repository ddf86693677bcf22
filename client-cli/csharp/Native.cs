// Written by bind.py from thrustline/client.h, which documents all of it. Do not edit.
using System;
using System.Runtime.InteropServices;
using tl_client_input = System.UInt64;

namespace Thrustline
{
    public unsafe struct tl_client_interest
    {
        public double radius;
        public fixed double center[3];
        public Bool follow;
        public double budget;
        public fixed ulong reserved[2];
    }

    public enum tl_client_role
    {
        TL_CLIENT_GRANTED_ROLE,
        TL_CLIENT_SPECTATOR,
        TL_CLIENT_PLAYER,
        TL_CLIENT_OPERATOR,
    }

    public unsafe struct tl_client_options
    {
        public Text name;
        public double connect_timeout;
        public Bool world_events;
        public Bool plain;
        public tl_client_interest interest;
        public Text token;
        public Text room;
        public Text seat;
        public tl_client_role role;
        public Bool visitor;
        public Bool lobby;
        public uint twin;
        public Bool interpolate;
        public Bool predict;
        public Bool look_up;
        public fixed ulong reserved[8];
    }

    public enum tl_client_event_kind
    {
        TL_CLIENT_SNAPSHOT,
        TL_CLIENT_APPLIED,
        TL_CLIENT_FINISHED,
        TL_CLIENT_REFUSED,
        TL_CLIENT_RELEASED,
        TL_CLIENT_WORLD_EVENT,
        TL_CLIENT_EVENTS_LOST,
        TL_CLIENT_LEFT,
        TL_CLIENT_FAILED,
        TL_CLIENT_ANSWER,
        TL_CLIENT_GEOMETRY,
        TL_CLIENT_MESSAGE,
        TL_CLIENT_PROPERTY,
        TL_CLIENT_PLAYER_CHANGED,
        TL_CLIENT_PAUSED,
        TL_CLIENT_RESUMED,
        TL_CLIENT_RESET,
        TL_CLIENT_ADMITTED,
        TL_CLIENT_RESPONSE,
        TL_CLIENT_STEPPED,
        TL_CLIENT_BATCH,
        TL_CLIENT_STATUS,
    }

    public enum tl_client_cause
    {
        TL_CLIENT_NO_CAUSE,
        TL_CLIENT_TOO_OLD,
        TL_CLIENT_TOO_NEW,
        TL_CLIENT_FULL,
        TL_CLIENT_SHUTDOWN,
        TL_CLIENT_NO_TOKEN,
        TL_CLIENT_BAD_TOKEN,
        TL_CLIENT_EXPIRED_TOKEN,
        TL_CLIENT_NOT_ALLOWED,
        TL_CLIENT_NO_SUCH_ROOM,
        TL_CLIENT_ROOM_ENDED,
        TL_CLIENT_REPLACED,
        TL_CLIENT_KICKED,
    }

    public unsafe struct tl_client_ending
    {
        public Text cause;
        public ulong tick;
        public Text result;
        public Text reason;
    }

    public unsafe struct tl_client_event
    {
        public tl_client_event_kind kind;
        public ulong tick;
        public tl_client_input input;
        public Text text;
        public Text a;
        public Text b;
        public uint a_id;
        public uint b_id;
        public Text joint;
        public double impulse;
        public Text reason;
        public Text key;
        public uint first_id;
        public ulong count;
        public tl_client_answer* answer;
        public tl_client_geometry* geometry;
        public Text mechanism;
        public Text name;
        public Text data;
        public Text player;
        public uint player_id;
        public tl_client_cause cause;
        public tl_client_ending* ending;
        public tl_client_response* response;
        public tl_client_batch* batch;
        public tl_client_status* status;
        public fixed ulong reserved[8];
    }

    public enum tl_client_motion
    {
        TL_CLIENT_DYNAMIC,
        TL_CLIENT_STATIC,
        TL_CLIENT_KINEMATIC,
    }

    public unsafe struct tl_client_body
    {
        public uint id;
        public Text name;
        public tl_client_motion motion;
        public uint thruster_count;
        public uint shape_count;
        public ulong tick;
        public fixed double position[3];
        public fixed double rotation[4];
        public fixed double velocity[3];
        public fixed double angular_velocity[3];
        public Bool asleep;
        public Bool frozen;
        public fixed ulong reserved[4];
    }

    public enum tl_client_shape_kind
    {
        TL_CLIENT_UNKNOWN_SHAPE,
        TL_CLIENT_BOX,
        TL_CLIENT_SPHERE,
        TL_CLIENT_CAPSULE,
        TL_CLIENT_HULL,
        TL_CLIENT_MESH,
        TL_CLIENT_HEIGHTFIELD,
    }

    public unsafe struct tl_client_shape
    {
        public tl_client_shape_kind kind;
        public fixed double position[3];
        public fixed double rotation[4];
        public Bool sensor;
        public fixed double size[3];
        public double radius;
        public double length;
        public ulong geometry;
        public ulong geometry_bytes;
        public fixed ulong reserved[4];
    }

    public enum tl_client_source
    {
        TL_CLIENT_NO_BODY,
        TL_CLIENT_MIRRORED,
        TL_CLIENT_INTERPOLATED,
        TL_CLIENT_PREDICTED,
    }

    public unsafe struct tl_client_statistics
    {
        public double round_trip;
        public double loss_in;
        public double loss_out;
        public ulong bytes_in;
        public ulong bytes_out;
        public double byte_rate_in;
        public double byte_rate_out;
        public double snapshot_age;
        public double interpolation_delay;
        public double prediction_lead;
        public double prediction_error;
        public double peak_prediction_error;
        public fixed ulong reserved[8];
    }

    public unsafe struct tl_client_player
    {
        public uint id;
        public Text name;
        public tl_client_role role;
        public Text seat;
        public Bool away;
        public uint* bodies;
        public UIntPtr body_count;
        public fixed ulong reserved[4];
    }

    public unsafe struct tl_client_throttle
    {
        public Text thruster;
        public double value;
    }

    public unsafe struct tl_client_gimbal
    {
        public Text thruster;
        public fixed double direction[3];
    }

    public unsafe struct tl_client_push
    {
        public fixed double vector[3];
        public Bool local;
        public Bool has_point;
        public Bool local_point;
        public fixed double point[3];
        public fixed ulong reserved[2];
    }

    public enum tl_client_thing
    {
        TL_CLIENT_BODY,
        TL_CLIENT_INSTANCE,
        TL_CLIENT_JOINT,
    }

    public unsafe struct tl_client_override
    {
        public Text name;
        public Text value;
    }

    public unsafe struct tl_client_room_options
    {
        public Text name;
        public Text scene;
        public tl_client_override* parameters;
        public UIntPtr parameter_count;
        public ulong* seed;
        public double* empty_for;
        public uint lockstep;
        public double step_timeout;
        public fixed ulong reserved[6];
    }

    public unsafe struct tl_client_room
    {
        public Text name;
        public Text scene;
        public double rate;
        public ulong tick;
        public ulong late_ticks;
        public ulong seed;
        public Bool paused;
        public uint clients;
        public uint seats;
        public uint seated;
        public tl_client_ending* ending;
        public Bool lockstep;
        public double speed;
        public ulong first_tick;
        public ulong last_tick;
        public fixed ulong reserved[6];
    }

    public unsafe struct tl_client_response
    {
        public tl_client_room* rooms;
        public UIntPtr room_count;
        public UIntPtr total;
        public Text* scenes;
        public UIntPtr scene_count;
    }

    public unsafe struct tl_client_status
    {
        public ulong ticks;
        public ulong late_ticks;
        public ulong dropped_ticks;
        public ulong* tick_times;
        public UIntPtr tick_time_count;
        public double cpu_seconds;
        public ulong memory_bytes;
        public uint players;
        public uint max_players;
        public uint rooms;
    }

    public unsafe struct tl_client_filter
    {
        public Text* layers;
        public UIntPtr layer_count;
        public Text ignore;
        public Bool sensors;
        public double tick;
        public Text seen_by;
        public fixed ulong reserved[4];
    }

    public unsafe struct tl_client_path
    {
        public fixed double origin[3];
        public fixed double direction[3];
        public double distance;
    }

    public unsafe struct tl_client_found
    {
        public uint id;
        public Text name;
    }

    public unsafe struct tl_client_reading
    {
        public Text ray;
        public double distance;
        public tl_client_found body;
    }

    public unsafe struct tl_client_coordinate
    {
        public Text name;
        public double value;
        public double rate;
        public double momentum;
    }

    public unsafe struct tl_client_placement
    {
        public tl_client_found body;
        public fixed double constraint_force[3];
    }

    public unsafe struct tl_client_constraint
    {
        public Text name;
        public double multiplier;
    }

    public unsafe struct tl_client_mechanism
    {
        public Text name;
        public tl_client_coordinate* coordinates;
        public tl_client_placement* bodies;
        public tl_client_constraint* constraints;
        public UIntPtr coordinate_count;
        public UIntPtr body_count;
        public UIntPtr constraint_count;
        public Bool frozen;
        public fixed ulong reserved[2];
    }

    public unsafe struct tl_client_ride
    {
        public Bool on_ground;
        public double heading;
        public fixed double ground_force[3];
    }

    public unsafe struct tl_client_parameter
    {
        public Text name;
        public double value;
    }

    public unsafe struct tl_client_potential
    {
        public Text expression;
        public double gm;
        public fixed double position[3];
        public Bool on_charge;
        public fixed ulong reserved[4];
    }

    public unsafe struct tl_client_field
    {
        public double rate;
        public double time;
        public fixed double gravity[3];
        public tl_client_parameter* parameters;
        public tl_client_potential* potentials;
        public UIntPtr parameter_count;
        public UIntPtr potential_count;
        public fixed double center[3];
        public double charge_per_mass;
        public fixed ulong reserved[4];
    }

    public unsafe struct tl_client_answer
    {
        public tl_client_found body;
        public uint shape;
        public double distance;
        public fixed double point[3];
        public fixed double normal[3];
        public tl_client_found* bodies;
        public UIntPtr body_count;
        public UIntPtr total;
        public Bool has_fuel;
        public double fuel;
        public tl_client_reading* readings;
        public UIntPtr reading_count;
        public tl_client_mechanism* mechanisms;
        public UIntPtr mechanism_count;
        public tl_client_field* field;
        public tl_client_ride* ride;
    }

    public unsafe struct tl_client_control
    {
        public Text body;
        public Text thruster;
        public fixed double force[3];
        public Text message;
        public double least;
        public fixed ulong reserved[2];
    }

    public unsafe struct tl_client_batch_options
    {
        public Text scene;
        public tl_client_override* parameters;
        public UIntPtr parameter_count;
        public uint rooms;
        public ulong seed;
        public Text seat;
        public tl_client_control* controls;
        public UIntPtr control_count;
        public Text* bodies;
        public UIntPtr body_count;
        public Text* properties;
        public UIntPtr property_count;
        public fixed ulong reserved[6];
    }

    public unsafe struct tl_client_batch_reset
    {
        public uint room;
        public ulong seed;
        public tl_client_override* parameters;
        public UIntPtr parameter_count;
        public fixed ulong reserved[2];
    }

    public unsafe struct tl_client_batch
    {
        public UIntPtr room_count;
        public UIntPtr control_count;
        public UIntPtr column_count;
        public double rate;
        public tl_client_control* controls;
        public Text* columns;
        public double* values;
        public UIntPtr ended_count;
        public tl_client_ending** endings;
    }

    public enum tl_client_aim_status
    {
        TL_CLIENT_AIMED,
        TL_CLIENT_NO_PATH,
        TL_CLIENT_BAD_AIM,
    }

    public unsafe struct tl_client_flight
    {
        public fixed double velocity[3];
        public double* path;
        public UIntPtr point_count;
        public double action;
        public Text reason;
        public fixed ulong reserved[2];
    }

    public unsafe struct tl_client_geometry
    {
        public ulong hash;
        public tl_client_shape_kind kind;
        public float* points;
        public UIntPtr point_count;
        public uint* indices;
        public UIntPtr triangle_count;
        public float* heights;
        public uint columns;
        public uint rows;
        public double spacing;
    }

    public static unsafe class Native
    {
        const string Library = "thrustline";
        const CallingConvention Cdecl = CallingConvention.Cdecl;
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str, Byte = UnmanagedType.U1;

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr tl_client_version();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr tl_client_open([MarshalAs(Utf8)] string address, tl_client_options* options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tl_client_leave(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tl_client_close(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_poll(IntPtr client, tl_client_event* @event);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tl_client_wait(IntPtr client, double seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern long tl_client_socket(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double tl_client_timeout(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_set_interest(IntPtr client, tl_client_interest* interest);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double tl_client_rate(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double tl_client_snapshot_rate(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double tl_client_history(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ulong tl_client_tick(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double tl_client_time(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_paused(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_has_velocities(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern UIntPtr tl_client_body_count(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_body_at(IntPtr client, UIntPtr index, tl_client_body* body);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_body_by_id(IntPtr client, uint id, tl_client_body* body);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_body_by_name(IntPtr client, [MarshalAs(Utf8)] string name, tl_client_body*
            body);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern UIntPtr tl_client_bodies(IntPtr client, tl_client_body* bodies, UIntPtr capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr tl_client_thruster_name(IntPtr client, uint body_id, uint thruster);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr tl_client_describe_body(IntPtr client, uint id);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_body_shape(IntPtr client, uint body_id, uint index, tl_client_shape* shape);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tl_client_begin_frame(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_source tl_client_draw_body(IntPtr client, uint id, tl_client_body* body);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_predicted_body(IntPtr client, uint id, tl_client_body* body);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double tl_client_view_tick(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double tl_client_server_tick(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern double tl_client_server_time(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tl_client_get_statistics(IntPtr client, tl_client_statistics* statistics);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr tl_client_room_name(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint tl_client_seat_count(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_player tl_client_self(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern UIntPtr tl_client_player_count(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_player_at(IntPtr client, UIntPtr index, tl_client_player* player);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_player_by_id(IntPtr client, uint id, tl_client_player* player);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr tl_client_room_property(IntPtr client, [MarshalAs(Utf8)] string name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr tl_client_player_property(IntPtr client, uint player_id, [MarshalAs(Utf8)] string
            name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr tl_client_body_property(IntPtr client, uint body_id, [MarshalAs(Utf8)] string name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern IntPtr tl_client_error(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_set_throttles(IntPtr client, [MarshalAs(Utf8)] string body,
            tl_client_throttle* throttles, UIntPtr count, uint ticks);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_set_gimbals(IntPtr client, [MarshalAs(Utf8)] string body,
            tl_client_gimbal* gimbals, UIntPtr count, uint ticks);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_add_force(IntPtr client, [MarshalAs(Utf8)] string body,
            tl_client_push* force, uint ticks);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_apply_impulse(IntPtr client, [MarshalAs(Utf8)] string body,
            tl_client_push* impulse);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_take(IntPtr client, [MarshalAs(Utf8)] string body);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_release(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_send(IntPtr client, [MarshalAs(Utf8)] string name,
            [MarshalAs(Utf8)] string data);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_spawn(IntPtr client, tl_client_thing thing, [MarshalAs(Utf8)]
            string text);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_remove(IntPtr client, tl_client_thing thing, [MarshalAs(Utf8)]
            string name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_remove_by_id(IntPtr client, uint body_id);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_set(IntPtr client, [MarshalAs(Utf8)] string body,
            [MarshalAs(Utf8)] string text);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_tell(IntPtr client, [MarshalAs(Utf8)] string player,
            [MarshalAs(Utf8)] string group, [MarshalAs(Utf8)] string name, [MarshalAs(Utf8)] string data);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_set_property(IntPtr client, [MarshalAs(Utf8)] string player,
            [MarshalAs(Utf8)] string body, [MarshalAs(Utf8)] string name, [MarshalAs(Utf8)] string value);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_give(IntPtr client, [MarshalAs(Utf8)] string body,
            [MarshalAs(Utf8)] string player);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_show(IntPtr client, [MarshalAs(Utf8)] string player, Text*
            groups, UIntPtr count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_kick(IntPtr client, [MarshalAs(Utf8)] string player,
            [MarshalAs(Utf8)] string reason);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_finish(IntPtr client, [MarshalAs(Utf8)] string result);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_create_room(IntPtr client, tl_client_room_options* options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_pause_room(IntPtr client, [MarshalAs(Utf8)] string room);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_resume_room(IntPtr client, [MarshalAs(Utf8)] string room);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_close_room(IntPtr client, [MarshalAs(Utf8)] string room);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_reset_room(IntPtr client, [MarshalAs(Utf8)] string room, ulong*
            seed);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_seek_room(IntPtr client, [MarshalAs(Utf8)] string room, ulong
            tick);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_set_room_speed(IntPtr client, [MarshalAs(Utf8)] string room,
            double speed);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_ask_room(IntPtr client, [MarshalAs(Utf8)] string room);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_list_rooms(IntPtr client, [MarshalAs(Byte)] bool ended, uint
            skip);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_list_scenes(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_ask_status(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_cast_ray(IntPtr client, tl_client_path* path, tl_client_filter*
            filter);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_cast_shape(IntPtr client, [MarshalAs(Utf8)] string shape,
            tl_client_path* path, tl_client_filter* filter);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_overlap(IntPtr client, [MarshalAs(Utf8)] string shape, double*
            origin, tl_client_filter* filter);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_inspect(IntPtr client, [MarshalAs(Utf8)] string body);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_list_mechanisms(IntPtr client, [MarshalAs(Utf8)] string name,
            uint skip);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_ask_field(IntPtr client, [MarshalAs(Utf8)] string body);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_ask_outline(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_ask_workings(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)] [return: MarshalAs(Byte)]
        public static extern bool tl_client_is_lockstep(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_step(IntPtr client, uint ticks);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_open_batch(IntPtr client, tl_client_batch_options* options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_step_batch(IntPtr client, double* actions, UIntPtr action_count,
            uint ticks, tl_client_batch_reset* resets, UIntPtr reset_count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_aim_status tl_client_aim(tl_client_field* field, double* from, double* to, double
            seconds, tl_client_flight* flight);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern void tl_client_free_flight(tl_client_flight* flight);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern tl_client_input tl_client_fetch_geometry(IntPtr client, ulong hash);
    }
}
