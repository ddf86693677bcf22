// What a game needs each frame. For all else, pass Handle to Native, which has the whole of thrustline/client.h.
using System;
using System.Runtime.InteropServices;
using System.Text;
using static Thrustline.Native;

namespace Thrustline
{
    /// <summary>C's bool. Unlike C#'s, it lets a struct cross without a copy.</summary>
    public struct Bool
    {
        byte value;

        public static implicit operator bool(Bool flag) => flag.value != 0;
        public static implicit operator Bool(bool flag) => new Bool { value = (byte)(flag ? 1 : 0) };
    }

    /// <summary>A C string in UTF-8. One of the library's lasts until the next poll.</summary>
    public struct Text
    {
        public IntPtr Pointer;

        public override string ToString() => Marshal.PtrToStringUTF8(Pointer);

        /// <summary>A copy for a field of a struct, to be released with Free.</summary>
        public static Text Allocate(string text)
        {
            if (text == null)
                return new Text();
            byte[] bytes = Encoding.UTF8.GetBytes(text + "\0");
            var copy = new Text { Pointer = Marshal.AllocHGlobal(bytes.Length) };
            Marshal.Copy(bytes, 0, copy.Pointer, bytes.Length);
            return copy;
        }

        public void Free()
        {
            Marshal.FreeHGlobal(Pointer);
            Pointer = IntPtr.Zero;
        }
    }

    /// <summary>A call was refused without asking the server. What the server refuses comes as an event.</summary>
    public sealed class ThrustlineException : Exception
    {
        public ThrustlineException(string message) : base(message) {}
    }

    /// <summary>A connection, for one thread at a time. Dispose of it.</summary>
    public sealed unsafe class Client : IDisposable
    {
        IntPtr handle;

        public IntPtr Handle => handle != IntPtr.Zero ? handle : throw new ObjectDisposedException(nameof(Client));

        public static string Version => Marshal.PtrToStringUTF8(tl_client_version());

        /// <summary>Starts to connect. A failure comes as an event. The four texts replace those of options.</summary>
        public Client(string address, tl_client_options options = default(tl_client_options), string name = null,
                      string token = null, string room = null, string seat = null)
        {
            Text[] texts = Array.ConvertAll(new[] { name, token, room, seat }, Text.Allocate);
            options.name = texts[0];
            options.token = texts[1];
            options.room = texts[2];
            options.seat = texts[3];
            handle = tl_client_open(address, &options);
            Array.ForEach(texts, text => text.Free());
        }

        public void Dispose()
        {
            tl_client_close(handle);
            handle = IntPtr.Zero;
        }

        public void Leave() => tl_client_leave(Handle);
        public void Wait(double seconds) => tl_client_wait(Handle, seconds);
        public void BeginFrame() => tl_client_begin_frame(Handle);

        public ulong Tick => tl_client_tick(Handle);
        public int BodyCount => (int)tl_client_body_count(Handle);
        public tl_client_player Self => tl_client_self(Handle);

        public tl_client_statistics Statistics
        {
            get
            {
                tl_client_statistics statistics;
                tl_client_get_statistics(Handle, &statistics);
                return statistics;
            }
        }

        public bool Poll(out tl_client_event next)
        {
            fixed (tl_client_event* place = &next)
                return tl_client_poll(Handle, place);
        }

        public bool BodyAt(int index, out tl_client_body body)
        {
            fixed (tl_client_body* place = &body)
                return tl_client_body_at(Handle, (UIntPtr)(uint)index, place);
        }

        public bool BodyByName(string name, out tl_client_body body)
        {
            fixed (tl_client_body* place = &body)
                return tl_client_body_by_name(Handle, name, place);
        }

        public tl_client_source DrawBody(uint id, out tl_client_body body)
        {
            fixed (tl_client_body* place = &body)
                return tl_client_draw_body(Handle, id, place);
        }

        public ulong SetThrottle(string body, string thruster, double value, uint ticks = 0)
        {
            IntPtr client = Handle;
            var throttle = new tl_client_throttle { thruster = Text.Allocate(thruster), value = value };
            ulong input = tl_client_set_throttles(client, body, &throttle, (UIntPtr)1, ticks);
            throttle.thruster.Free();
            return Check(input);
        }

        public ulong AddForce(string body, tl_client_push force, uint ticks) =>
            Check(tl_client_add_force(Handle, body, &force, ticks));

        public ulong ApplyImpulse(string body, tl_client_push impulse) =>
            Check(tl_client_apply_impulse(Handle, body, &impulse));

        public ulong Send(string name, string data = null) => Check(tl_client_send(Handle, name, data));

        /// <summary>Returns the number of an input, and throws if a call gave 0 in its place.</summary>
        public ulong Check(ulong input) =>
            input != 0 ? input : throw new ThrustlineException(Marshal.PtrToStringUTF8(tl_client_error(Handle)));
    }
}
