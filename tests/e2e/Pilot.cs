// For test_csharp.py. With an address, it flies there. Without, it prints C that holds the header to the binding.
using System;
using System.Linq;
using System.Runtime.InteropServices;
using Thrustline;
using static Thrustline.tl_client_event_kind;

static unsafe class Pilot
{
    static void Assert(string claim) => Console.WriteLine($"_Static_assert({claim}, \"\");");

    static int SizeOf(Type type) =>
        type.IsPointer ? IntPtr.Size : Marshal.SizeOf(type.IsEnum ? Enum.GetUnderlyingType(type) : type);

    static void PrintLayouts()
    {
        Marshal.PrelinkAll(typeof(Native));
        foreach (Type type in typeof(Native).Assembly.GetTypes().Where(type => type.Name.StartsWith("tl_client"))) {
            Assert($"sizeof({type.Name}) == {SizeOf(type)}");
            foreach (var field in type.GetFields().Where(field => !field.IsSpecialName)) {
                if (type.IsEnum) {
                    Assert($"{field.Name} == {field.GetRawConstantValue()}");
                    continue;
                }
                Assert($"offsetof({type.Name}, {field.Name}) == {Marshal.OffsetOf(type, field.Name)}");
                Assert($"sizeof((({type.Name} *)0)->{field.Name}) == {SizeOf(field.FieldType)}");
            }
        }
        foreach (var method in typeof(Native).GetMethods().Where(method => method.IsStatic))
            Console.WriteLine($"// {method.Name}");
    }

    static tl_client_event Await(Client client, tl_client_event_kind kind)
    {
        for (;;) {
            tl_client_event next;
            if (!client.Poll(out next))
                client.Wait(1);
            else if (next.kind == kind)
                return next;
            else if (next.kind == TL_CLIENT_FAILED || next.kind == TL_CLIENT_REFUSED)
                throw new Exception(next.text.ToString());
        }
    }

    static void Fly(Client client)
    {
        Await(client, TL_CLIENT_SNAPSHOT);
        Console.WriteLine(client.Self.name.ToString() == "Zo\u00eb" ? "named" : "misnamed");
        try {
            client.SetThrottle("craft", "lefty", 1);
        } catch (ThrustlineException error) {
            Console.WriteLine(error.Message);
        }
        client.SetThrottle("craft", "left", 1, 12);
        client.SetThrottle("craft", "right", 1, 12);
        ulong end = Await(client, TL_CLIENT_FINISHED).tick;
        while (client.Tick < end)
            Await(client, TL_CLIENT_SNAPSHOT);
        tl_client_body body;
        client.BodyByName("craft", out body);
        client.BeginFrame();
        Console.WriteLine($"{body.name} {Math.Round(body.velocity[2] * 100)} {client.DrawBody(body.id, out body)}");

        client.Check(Native.tl_client_ask_status(client.Handle));
        tl_client_status status = *Await(client, TL_CLIENT_STATUS).status;
        Console.WriteLine($"{status.players} {status.rooms} {client.Statistics.bytes_in > 0} {Client.Version}");
        client.Leave();
        Await(client, TL_CLIENT_LEFT);
    }

    static void Main(string[] words)
    {
        if (words.Length == 0) {
            PrintLayouts();
            return;
        }
        using (var client = new Client(words[0], new tl_client_options { predict = true }, name: "Zo\u00eb"))
            Fly(client);
    }
}
