<?xml version="1.0" encoding="UTF-8"?>
<root main_tree_to_execute="Patrol" BTCPP_format="4">
    <BehaviorTree ID="Patrol">
        <ReactiveFallback name="Guard the yard">
            <Sequence name="Recharge">
                <BatteryBelow percent="15" />
                <DriveTo goal="{dock}" />
                <Dock />
                <WaitForCharge percent="90" />
            </Sequence>
            <Sequence name="Intruder">
                <SeesIntruder target="{intruder}" />
                <Follow distance="3.5" target="{intruder}" />
            </Sequence>
            <Sequence name="Patrol">
                <NextWaypoint waypoint="{waypoint}" />
                <RetryUntilSuccessful num_attempts="3">
                    <DriveTo goal="{waypoint}" />
                </RetryUntilSuccessful>
                <LookAround degrees="360" />
            </Sequence>
        </ReactiveFallback>
    </BehaviorTree>
</root>
